"""A user's program, on what openapi-python-client made. Arguments: URL KEY FILE EVALUATION."""

import json
import sys
from pathlib import Path

from made import AuthenticatedClient, models
from made.api.catalogues import get_catalogue, get_catalogue_csv
from made.api.classifications import create_classification, get_classification, get_composites
from made.api.datasets import create_dataset
from made.api.evaluations import get_evaluation
from made.api.figures_and_reports import get_classification_plot
from made.api.files import upload_file
from made.api.forecasts import get_latest_run
from made.types import File

url, key, path, evaluation = sys.argv[1:]
with AuthenticatedClient(url, key, httpx_args={"trust_env": False}) as client, Path(path).open("rb") as file:
    upload = upload_file.sync(client=client, body=File(file), name="msl.nc")
    dataset = create_dataset.sync(client=client, body=models.DatasetRequest(files=[upload.id]), wait=600)
    spec = models.ClassificationRequest(dataset=dataset.id, method=models.Kmeans(name="kmeans", k=9))
    id = create_classification.sync(client=client, body=spec, wait=600).id
    days = get_catalogue.sync(id, client=client).days
    Path("catalogue.csv").write_text(get_catalogue_csv.sync(id, client=client))
    Path("composites.nc").write_bytes(get_composites.sync(id, client=client).payload.read())
    figure = models.GetClassificationPlotName.COMPOSITES, models.GetClassificationPlotFormat.PNG
    Path("composites.png").write_bytes(
        get_classification_plot.sync("europe", *figure, client=client).payload.read()
    )
    (before,) = get_catalogue.sync(id, client=client, start="1990-01-01", end="1990-01-01").days
    assert before.reason is models.Reason.OUTSIDE_RECORD
    assert get_classification.sync("absent", client=client).code == "not_found"
    assert get_latest_run.sync("europe", client=client).days[0].members == 3
    assert get_evaluation.sync(evaluation, client=client).results[0].label
    print(json.dumps({"id": id, "upload": upload.id, "types": [day.type_ for day in days]}))
