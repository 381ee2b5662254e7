from tests.servers import eventually
from tests.service import Service, is_gone


def test_the_demo_prints_its_types_and_links_that_work(tmp_path):
    with Service(tmp_path, ["ctc", "serve", "--demo"]) as service:
        service.printed("Still serving|ctc: the demo")
        output = service.log.read_text()
        links = [word for word in output.split("Daily types")[-1].split() if word.startswith("http")]
        assert len(links) == 5, output
        for link in links:
            assert service.http.get(link).status_code == 200
        (made,) = service.get("classifications")["items"]
        for info in service.get(f"classifications/{made['id']}/types")["types"]:
            assert f"{info['frequency']:.1%}" in output

        # Nothing outlives the server, even when it has no chance to tidy up.
        everything = service.descendants()
        service.processes[0].kill()
        eventually(lambda: all(map(is_gone, everything)))
