"""Generates, compiles and runs a TypeScript client. It needs node 20 and npm.

python -m tests.api.clients.typescript
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.api.clients.programs import check, run
from tests.desk import opened

PACKAGES = "openapi-typescript@7", "openapi-fetch@0.17", "typescript@5", "@types/node@20"

if __name__ == "__main__":
    with TemporaryDirectory() as name, opened(folder := Path(name)) as desk:
        (folder / "package.json").write_text('{"type": "module"}')
        (folder / "openapi.json").write_text(json.dumps(desk.document))
        shutil.copy(Path(__file__).with_name("generated.ts"), folder)
        run(folder, "npm", "install", "--no-package-lock", "--no-audit", "--ignore-scripts", *PACKAGES)
        run(folder, "npx", "openapi-typescript", "openapi.json", "-o", "made.ts")
        run(folder, "npx", "tsc", "--strict", "--module", "nodenext", "--target", "es2022", "generated.ts")
        check(desk, folder, ["node", "generated.js"])
    print("The TypeScript client compiled, uploaded, classified, and read JSON, CSV and NetCDF.")
