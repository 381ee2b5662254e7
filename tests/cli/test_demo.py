from tests.servers import eventually, is_gone
from tests.service import Service


def test_the_demo_prints_its_types_and_links_that_work(tmp_path):
    with Service(tmp_path, ["ctc", "serve", "--demo"]) as service:
        service.printed("Still serving|ctc: the demo")
        output = service.log.read_text()
        links = [word for word in output.split("The pages")[-1].split() if word.startswith("http")]
        assert len(links) == 6, output
        assert '"level":' not in output
        for link in links:
            assert service.http.get(link).status_code == 200
        made = service.get("classifications")["items"][-1]
        assert service.get(f"classifications/{made['id']}/catalogue/latest")["age_days"] in (1, 2)
        assert len(service.get(f"classifications/{made['id']}/forecasts/latest")["days"]) == 14
        assert [study["status"] for study in service.get("studies")["items"]] == ["successful"]
        for info in service.get(f"classifications/{made['id']}/types")["types"]:
            assert f"{info['frequency']:.1%}" in output

        # Nothing outlives the server, even when it has no chance to tidy up.
        everything = service.descendants()
        service.processes[0].kill()
        eventually(lambda: all(map(is_gone, everything)))
