"""Wraps a built tabrelay in each kind of package. `scripts/release` runs this.

Every package of a platform holds the same binary, and takes its version from Cargo.toml. It needs
Python 3.11 and nothing else, so any machine can pack any platform's binary.
"""

import argparse
import base64
import hashlib
import io
import json
import os
import re
import sys
import tarfile
import time
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CARGO = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))
PACKAGE = CARGO["package"]
VERSION = CARGO["workspace"]["package"]["version"]
SUMMARY = PACKAGE["description"]
OLDEST_GLIBC = (2, 28)


@dataclass(frozen=True)
class Platform:
    """A platform, as Node and Python name it."""

    os: str
    cpu: str
    wheel_tag: str

    @property
    def npm_name(self):
        return f"@tabrelay/{self.os}-{self.cpu}"

    @property
    def program(self):
        return "tabrelay.exe" if self.os == "win32" else "tabrelay"


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("linux", "x64", "manylinux_{glibc}_x86_64"),
    "aarch64-unknown-linux-gnu": Platform("linux", "arm64", "manylinux_{glibc}_aarch64"),
    "x86_64-apple-darwin": Platform("darwin", "x64", "macosx_10_12_x86_64"),
    "aarch64-apple-darwin": Platform("darwin", "arm64", "macosx_11_0_arm64"),
    "x86_64-pc-windows-msvc": Platform("win32", "x64", "win_amd64"),
}


class Program(bytes):
    """The content of a file that is to be executable."""


def mode(content):
    return 0o755 if isinstance(content, Program) else 0o644


def as_json(value):
    return (json.dumps(value, indent=2) + "\n").encode()


def from_checkout(*patterns):
    paths = sorted(path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file())
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


def write_tar(path, folder, files, level):
    with tarfile.open(path, "w:gz", compresslevel=level) as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(f"{folder}/{name}")
            entry.size, entry.mode, entry.mtime = len(content), mode(content), int(time.time())
            archive.addfile(entry, io.BytesIO(content))
    print(path)


def write_zip(path, files, level):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, time.gmtime()[:6])
            entry.create_system = 3  # Unix, or readers ignore the mode.
            entry.external_attr = (0o100000 | mode(content)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, level)
    print(path)


def repository():
    """`OWNER/NAME` on GitHub, if that is known."""
    named = PACKAGE.get("repository", "").partition("github.com/")[2]
    return named or os.environ.get("GITHUB_REPOSITORY")


def registry_name():
    """The server's name in the MCP registry, which checks that each package states it too."""
    namespace = f"io.github.{repository().split('/')[0]}" if repository() else "dev.tabrelay"
    return f"{namespace}/tabrelay"


def needed_glibc(binary):
    """The newest version of glibc that a Linux binary names."""
    versions = re.findall(rb"\0GLIBC_(\d+)\.(\d+)", binary)
    return max([OLDEST_GLIBC] + [(int(major), int(minor)) for major, minor in versions])


def npm_manifest(name, **fields):
    known = {"repository": f"github:{repository()}"} if repository() else {}
    about = {"name": name, "version": VERSION, "description": SUMMARY, "license": PACKAGE["license"]}
    return as_json(about | known | fields)


def wheel_files(platform, binary, tag):
    """An installer puts what is in `.data/scripts` on the PATH, so no Python runs before the binary."""
    info = f"tabrelay-{VERSION}.dist-info"
    licenses = from_checkout("LICENSE-*")
    headers = [
        "Metadata-Version: 2.4",
        "Name: tabrelay",
        f"Version: {VERSION}",
        f"Summary: {SUMMARY}",
        f"License-Expression: {PACKAGE['license']}",
        *(f"License-File: {name}" for name in licenses),
        "Description-Content-Type: text/markdown",
    ]
    readme = (ROOT / "README.md").read_text("utf-8") + f"\n<!-- mcp-name: {registry_name()} -->\n"
    files = {
        f"tabrelay-{VERSION}.data/scripts/{platform.program}": binary,
        f"{info}/METADATA": ("\n".join(headers) + "\n\n" + readme).encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: tabrelay\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        **{f"{info}/licenses/{name}": text for name, text in licenses.items()},
    }
    record = ""
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        record += f"{name},sha256={digest},{len(content)}\n"
    return files | {f"{info}/RECORD": f"{record}{info}/RECORD,,\n".encode()}


def bundle_files(platform, binary):
    program = f"server/{platform.program}"
    path = "${__dirname}/" + program
    # Claude Desktop can unpack a bundle without its run bits, so a shell gives the program its own.
    through_shell = ["-c", 'test -x "$0" || command -p chmod u+x "$0"; exec "$0" mcp', path]
    command, args = (path, ["mcp"]) if platform.os == "win32" else ("/bin/sh", through_shell)
    manifest = {
        "manifest_version": "0.3",
        "name": "tabrelay",
        "version": VERSION,
        "description": SUMMARY,
        "long_description": "tabrelay also needs its browser extension. To load that, run `tabrelay setup "
        f"--no-agents` once in a terminal. The program is `{program}` in this bundle, which is a zip file.",
        "author": {"name": "The tabrelay authors"},
        "license": PACKAGE["license"],
        "server": {
            "type": "binary",
            "entry_point": program,
            "mcp_config": {"command": command, "args": args},
        },
        "tools_generated": True,
        "compatibility": {"platforms": [platform.os]},
    }
    return {"manifest.json": as_json(manifest), program: binary} | from_checkout("LICENSE-*")


def pack_platform(dist, target, path, completions, any_glibc, level):
    platform, binary = PLATFORMS[target], Program(path.read_bytes())
    glibc = needed_glibc(binary)
    if platform.os == "linux":
        print(f"{path} needs glibc {glibc[0]}.{glibc[1]}", file=sys.stderr)
        if glibc > OLDEST_GLIBC and not any_glibc:
            sys.exit("error: a release must run on glibc %d.%d" % OLDEST_GLIBC)
    name, program = f"tabrelay-{VERSION}-{target}", {platform.program: binary}

    # `cargo binstall` finds this name and layout.
    archive = dist / f"{name}.tar.gz"
    scripts = {f"completions/{file.name}": file.read_bytes() for file in completions}
    reading = from_checkout("README.md", "LICENSE-*", "docs/**/*", "deploy/*")
    write_tar(archive, name, program | scripts | reading, level)
    Path(f"{archive}.sha256").write_bytes(f"{sha256(archive)}  {archive.name}\n".encode())

    libc = {"libc": ["glibc"]} if platform.os == "linux" else {}
    manifest = npm_manifest(platform.npm_name, os=[platform.os], cpu=[platform.cpu], **libc)
    files = {"package.json": manifest} | program | from_checkout("LICENSE-*")
    write_tar(dist / f"npm-tabrelay-{platform.os}-{platform.cpu}-{VERSION}.tgz", "package", files, level)

    tag = "py3-none-" + platform.wheel_tag.format(glibc="%d_%d" % glibc)
    write_zip(dist / f"tabrelay-{VERSION}-{tag}.whl", wheel_files(platform, binary, tag), level)
    write_zip(dist / f"{name}.mcpb", bundle_files(platform, binary), level)


def store_extension():
    """The extension as build.rs puts it together, but without `key`, which a store refuses."""
    files = {"build.js": f'export const BUILD = "store{VERSION.replace(".", "_")}";\n'.encode()}
    for folder, place in [("static", ""), ("dist", ""), ("src/tools/definitions", "definitions/")]:
        top = ROOT / "extension" / folder
        for path in sorted(path for path in top.rglob("[!.]*") if path.is_file()):
            files[place + path.relative_to(top).as_posix()] = path.read_bytes()
    manifest = json.loads(files["manifest.json"])
    if manifest["version"] != VERSION:
        sys.exit(f"error: extension/static/manifest.json has version {manifest['version']}, and Cargo.toml {VERSION}")
    if len(manifest["description"]) > 132 or manifest.get("icons", {}).get("128") not in files:
        sys.exit("error: the Chrome Web Store needs a description of up to 132 characters and an icon of 128 pixels")
    del manifest["key"]
    return files | {"manifest.json": as_json(manifest)}


def registry_entry(dist):
    """`server.json`. A bundle is named by its download address, so it is listed only if that is known."""
    stdio = {"version": VERSION, "transport": {"type": "stdio"}}
    arguments = {"packageArguments": [{"type": "positional", "value": "mcp"}]}
    packages = [
        {"registryType": registry, "identifier": "tabrelay", "runtimeHint": runner} | stdio | arguments
        for registry, runner in [("npm", "npx"), ("pypi", "uvx")]
    ]
    entry = {
        "$schema": "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
        "name": registry_name(),
        "title": "tabrelay",
        "description": SUMMARY,
        "version": VERSION,
        "packages": packages,
    }
    if repository():
        home = f"https://github.com/{repository()}"
        entry["repository"] = {"url": home, "source": "github"}
        for bundle in sorted(dist.glob(f"tabrelay-{VERSION}-*.mcpb")):
            address = f"{home}/releases/download/v{VERSION}/{bundle.name}"
            packages.append({"registryType": "mcpb", "identifier": address, "fileSha256": sha256(bundle)} | stdio)
    return entry


def pack_common(dist, level):
    manifest = npm_manifest(
        "tabrelay",
        mcpName=registry_name(),
        keywords=PACKAGE["keywords"],
        bin={"tabrelay": "launcher.js"},
        engines={"node": ">=18"},
        optionalDependencies={platform.npm_name: VERSION for platform in PLATFORMS.values()},
    )
    launcher = Program((ROOT / "packaging/npm/launcher.js").read_bytes().replace(b"\r\n", b"\n"))
    files = {"package.json": manifest, "launcher.js": launcher} | from_checkout("README.md", "LICENSE-*")
    write_tar(dist / f"npm-tabrelay-{VERSION}.tgz", "package", files, level)
    write_zip(dist / f"tabrelay-extension-{VERSION}.zip", store_extension(), level)
    (dist / "server.json").write_bytes(as_json(registry_entry(dist)))
    print(dist / "server.json")


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dist", type=Path)
    parser.add_argument("--binary", type=Path, help="without it, only what all platforms share is packed")
    parser.add_argument("--target", choices=PLATFORMS)
    parser.add_argument("--completions", type=Path, nargs="*", default=[])
    parser.add_argument("--trial", action="store_true", help="compress little, and accept any glibc")
    args = parser.parse_args()
    level = 1 if args.trial else 9
    args.dist.mkdir(parents=True, exist_ok=True)
    if args.binary:
        pack_platform(args.dist, args.target, args.binary, args.completions, args.trial, level)
    pack_common(args.dist, level)


main()
