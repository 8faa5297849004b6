"""Lay out the site's files."""

import json
import shutil
import zlib
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from cardwright import limits
from cardwright.errors import ImpossibleError, UnwritableError
from cardwright.web import POLICY, page_files
from cardwright.web.site import runtime
from cardwright.web.site.licences import licences

_HERE = Path(__file__).parent
_MOST_BYTES = 20 * 10**6

Files = dict[str, bytes]


def build(folder: Path) -> int:
    """Replaces an earlier site only once the new one is whole. Gives its size in bytes."""
    folder = folder.resolve()
    if folder.exists() and any(folder.iterdir()) and not (folder / "offline.js").exists():
        template = "{folder} holds other files; name an empty folder"
        raise UnwritableError("site-folder-in-use", template, folder=folder)
    files = _files(runtime.prepared())
    size = sum(map(len, files.values()))
    limits.check(size, _MOST_BYTES, "bytes in the site")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent) as spare:
        for name, content in files.items():
            file = Path(spare, "new", name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)
        folder.rename(Path(spare, "old"))
        shutil.move(Path(spare, "new"), folder)
    return size


def _files(python: runtime.Prepared) -> Files:
    """A folder's name changes with its content, so no cache can mix two versions."""
    pyodide = _inside(f"pyodide-{runtime.PYODIDE}", python.pyodide)
    page = {name: file.read_bytes() for name, file in page_files().items()}
    own = {file.name: file.read_bytes() for file in (_HERE / "page").iterdir()}
    clashes = own.keys() & page.keys() - {"transport.js"}
    if clashes:
        template = "the page and the site both have {files:and}"
        raise ImpossibleError("site-files-clash", template, files=sorted(clashes))
    page |= own | python.archives
    page |= {f"ahead-{n}.bin": zlib.compress(a.answer.encode()) for n, a in enumerate(python.ahead)}
    page["licences.txt"] = licences(python.about).encode()
    page["built.js"] = _module(
        AHEAD=[[each.job, each.fields] for each in python.ahead],
        PYODIDE=f"../pyodide-{runtime.PYODIDE}/",
        LOCK=python.lock,
        SIZES={name: len(data) for name, data in (python.pyodide | python.archives).items()},
        LIMITS={name: getattr(limits, name) for name in _LIMITS},
    )
    assets = f"assets-{_version(page)}"
    index = _index(page.pop("index.html").decode(), assets)
    files = pyodide | _inside(assets, page)
    hashes = {name: b64encode(sha256(data).digest()).decode() for name, data in files.items()}
    heading = f"const ASSETS = {json.dumps(assets)};\nconst FILES = {json.dumps(hashes)};\n"
    offline = heading.encode() + (_HERE / "offline.js").read_bytes()
    return files | {"index.html": index.encode(), "offline.js": offline}


_LIMITS = ["JOBS_AT_ONCE", "MEMORY_BYTES", "REQUEST_BYTES", "SECONDS", "SPARE_SECONDS"]


def _inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in sorted(files.items())}


def _version(files: Files) -> str:
    listed = [(name, sha256(content).hexdigest()) for name, content in sorted(files.items())]
    return sha256(repr(listed).encode()).hexdigest()[:12]


def _module(**constants: object) -> bytes:
    lines = (f"export const {name} = {json.dumps(value)};\n" for name, value in constants.items())
    return "".join(lines).encode()


def _index(html: str, assets: str) -> str:
    """A static host sends no policy of ours, so the page carries it."""
    policy = f"{POLICY}; script-src 'self' 'wasm-unsafe-eval'"
    for mark, more in {
        "</title>": f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<script src="assets/unstarted.js"></script>\n'
        '<link rel="stylesheet" href="assets/site.css">',
        "</main>": '<footer id="licences"><a href="assets/licences.txt">Licences</a></footer>',
    }.items():
        if mark not in html:
            raise ImpossibleError("site-index-lacks", "index.html has no {mark}", mark=mark)
        html = html.replace(mark, f"{mark}\n{more}", 1)
    return html.replace('"assets/', f'"{assets}/')
