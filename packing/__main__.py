"""Writes site/ and gboh.html, in dist/ or in the folder that is named."""

import base64
import gzip
import hashlib
import json
import shutil
import sys
from importlib import metadata
from pathlib import Path

from gboh import __version__
from gboh.sheets.render.html import page
from gboh.web import in_browser
from gboh.web.exchange import Ask, for_scripts
from gboh.web.router import respond
from packing import engine, icon

# Nothing may be loaded from another address, or sent to one.
POLICY = (
    "default-src 'none'; script-src '{script}' 'wasm-unsafe-eval' blob:; worker-src {own} blob:; "
    "connect-src {own}; img-src {own} data:; manifest-src {own}; style-src 'unsafe-inline'; "
    "form-action 'none'; base-uri 'none'"
)


def licences() -> str:
    texts = [path.read_text("utf-8") for path in sorted((engine.ROOT / "packing" / "licences").glob("*.txt"))]
    for library in map(metadata.distribution, engine.LIBRARIES):
        files = [file for file in library.files or () if file.name.startswith(("LICENSE", "LICENCE"))]
        assert files, library.name
        texts += [f"{library.name} {library.version}\n\n{file.read_text('utf-8')}" for file in files]
    return f"\n{'=' * 40}\n\n".join(texts)


def integrity(data: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(data).digest()).decode()}"


def hashes(files: dict[str, bytes]) -> dict[str, str]:
    return {name: integrity(data) for name, data in files.items()}


def short_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]


def app_page(parts: dict[str, str], release: str, is_site: bool) -> bytes:
    """It holds the nations already, so that there is something to read while the engine starts."""
    script, nations = engine.bundled("packed.js"), respond(Ask(in_browser.host(), "/"))
    return page(
        "web/packed.html",
        root=in_browser.ROOT,
        title=nations.title,
        main=nations.html,
        for_scripts=for_scripts(),
        script=script,
        policy=POLICY.format(script=integrity(script.encode()), own="'self'" if is_site else "blob:"),
        icon=f"data:image/png;base64,{base64.b64encode(icon.png(64)).decode()}",
        licences=licences(),
        version=__version__,
        release=release,
        parts=parts,
        is_site=is_site,
    ).encode()


def previews() -> bytes:
    pages = in_browser.first_pages().items()
    return json.dumps({address: {"title": one.title, "html": one.html} for address, one in pages}).encode()


def site(parts: dict[str, bytes]) -> dict[str, bytes]:
    """A part is named by its contents, so a page can never load one of another release."""
    addresses = {name: f"engine/{name}-{short_hash(data)}.bin" for name, data in parts.items()}
    needed = {addresses[name]: data for name, data in parts.items()}
    extras = {f"icon-{size}.png": icon.png(size) for size in (192, 512)}
    extras["manifest.json"] = (engine.ROOT / "packing" / "manifest.json").read_bytes()
    files = needed | extras
    release = short_hash(app_page(addresses, "", is_site=True) + b"".join(files.values()))
    offline = engine.bundled("offline.js", RELEASE=release, PARTS=hashes(needed), EXTRAS=hashes(extras))
    return files | {"index.html": app_page(addresses, release, is_site=True), "offline.js": offline.encode()}


def main(folder: Path) -> None:
    # Packed here, since not every host compresses, and a single file has no host.
    parts = {name: gzip.compress(data, mtime=0) for name, data in ({"pages": previews()} | engine.parts()).items()}
    files = {f"site/{name}": data for name, data in site(parts).items()}
    inside = {name: base64.b64encode(data).decode() for name, data in parts.items()}
    files["gboh.html"] = app_page(inside, short_hash(b"".join(parts.values())), is_site=False)
    shutil.rmtree(folder / "site", ignore_errors=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    print(f"Wrote {folder / 'site'} and {folder / 'gboh.html'}")


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "dist"))
