//! What `scripts/release` packs: each package is installed as a user would, and makes a real call
//! through the person's own browser. `scripts/system/packages` runs these.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{NPM_ARCH, PAGE_TEXT, given, page, succeed};
use kit::{Agent, Launch, Port, Process, Sandbox, eventually};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PROFILE: &str = "home/.config/chromium";

fn packed(name: &str) -> PathBuf {
    given("PACKAGES").join(name)
}

fn target() -> String {
    format!("{}-unknown-linux-gnu", std::env::consts::ARCH)
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// A machine with a browser, where no site question waits for a person.
fn machine() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{PROFILE}/First Run"), "");
    sandbox.write(
        "home/.config/tabrelay/config.toml",
        "sites = 'allow'\nwait = '50s'\n",
    );
    sandbox
}

/// A program that came with Node, or else one of those in `packaging/tools`.
fn node_tool(sandbox: &Sandbox, name: &str) -> Launch {
    let folders = [
        given("NODE_FOLDER"),
        given("PACKING_TOOLS").join("node_modules/.bin"),
        "/usr/bin".into(),
        "/bin".into(),
    ];
    sandbox
        .program(name)
        .env("PATH", std::env::join_paths(folders).unwrap())
}

fn open_browser(sandbox: &Sandbox, extension: &Path) -> Process {
    sandbox
        .program("chromium")
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-background-networking",
            "--disable-component-update",
        ])
        .args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!(
            "--user-data-dir={}",
            sandbox.folder(PROFILE).display()
        ))
        .arg(format!("--load-extension={}", extension.display()))
        .own_group()
        .spawn()
}

async fn reads_a_page(sandbox: &Sandbox, relay: Launch) {
    let (site, mut agent) = (page(sandbox).await, Agent::start(relay.own_group()).await);
    let listing = agent
        .call("tabs_context_mcp", json!({"createIfEmpty": true}))
        .await
        .assert_ok()
        .text();
    let listing: Value = serde_json::from_str(listing.lines().next().unwrap()).unwrap();
    let tab = &listing["availableTabs"][0]["tabId"];
    agent
        .call(
            "navigate",
            json!({"url": site.url("page.html"), "tabId": tab}),
        )
        .await
        .assert_ok();
    agent
        .call("get_page_text", json!({"tabId": tab}))
        .await
        .assert_says(PAGE_TEXT);
    agent.close_stdin();
    assert!(agent.process.exit().await.success());
}

/// The relay of an entry with a `command` and `args`.
fn relay_of(sandbox: &Sandbox, entry: &Value, folder: &Path) -> Launch {
    let fill = |word: &Value| {
        let word = word.as_str().unwrap();
        word.replace("${__dirname}", folder.to_str().unwrap())
    };
    let program = fill(&entry["command"]);
    let arguments = entry["args"].as_array().unwrap().iter().map(fill);
    // Neither Node nor Python can be found.
    sandbox
        .program(program)
        .args(arguments)
        .env("PATH", sandbox.folder("empty"))
}

/// `runner` starts tabrelay from `cache`. It serves as an entry of its own, and what its `setup`
/// writes works without it.
async fn outlives_its_cache(sandbox: &Sandbox, runner: Launch, cache: PathBuf) {
    let report = succeed(runner.clone().args(["setup", "--client", "cursor"])).await;
    assert!(report.contains("is not on your PATH"), "{report}");
    let kept = sandbox.root().join("kept");
    fs::rename(&cache, &kept).unwrap();
    let _browser = open_browser(sandbox, &sandbox.home().join("tabrelay-extension"));
    let config = read_json(sandbox.home().join(".cursor/mcp.json"));
    reads_a_page(
        sandbox,
        relay_of(sandbox, &config["mcpServers"]["tabrelay"], sandbox.root()),
    )
    .await;

    fs::rename(&kept, &cache).unwrap();
    assert_eq!(
        runner.clone().arg("no-such-command").output().await.code,
        Some(2)
    );
    reads_a_page(sandbox, runner.arg("mcp")).await;
}

#[tokio::test]
async fn npx() {
    let (sandbox, port) = (machine(), Port::reserve());
    let rules = json!({"access": "$all", "publish": "$all"});
    // It has no uplink.
    let settings = json!({"storage": sandbox.folder("registry"), "max_body_size": "200mb", "web": {"enable": false}, "packages": {"**": rules}, "log": {"type": "stderr", "level": "warn"}});
    let _registry = node_tool(&sandbox, "verdaccio")
        .arg("--config")
        .arg(sandbox.write("verdaccio.yaml", settings.to_string()))
        .args(["--listen", &port.addr.to_string()])
        .own_group()
        .spawn();
    let address = port.addr;
    sandbox.write("home/.npmrc", format!("registry=http://{address}/\n//{address}/:_authToken=made-up\nupdate-notifier=false\naudit=false\n"));
    eventually("the registry", async || {
        tokio::net::TcpStream::connect(address).await.ok()
    })
    .await;
    for name in [format!("tabrelay-linux-{NPM_ARCH}"), "tabrelay".to_owned()] {
        succeed(
            node_tool(&sandbox, "npm")
                .arg("publish")
                .arg(packed(&format!("npm-{name}-{VERSION}.tgz"))),
        )
        .await;
    }
    let npx = node_tool(&sandbox, "npx").args(["-y", "tabrelay"]);
    outlives_its_cache(&sandbox, npx, sandbox.home().join(".npm")).await;
}

#[tokio::test]
async fn uvx() {
    let sandbox = machine();
    let uvx = sandbox
        .program(given("UVX"))
        .args(["--no-index", "--no-python-downloads", "--python"])
        .arg(given("UVX").with_file_name("python3"))
        .arg("--find-links")
        .arg(given("PACKAGES"))
        .arg("tabrelay");
    outlives_its_cache(&sandbox, uvx, sandbox.home().join(".cache/uv")).await;
}

#[tokio::test]
async fn the_bundle_with_the_stores_extension() {
    let sandbox = machine();
    let (bundle, extension) = (sandbox.folder("bundle"), sandbox.folder("from the store"));
    let mcpb = node_tool(&sandbox, "mcpb");
    succeed(
        mcpb.clone()
            .arg("unpack")
            .arg(packed(&format!("tabrelay-{VERSION}-{}.mcpb", target())))
            .arg(&bundle),
    )
    .await;
    succeed(mcpb.arg("validate").arg(bundle.join("manifest.json"))).await;
    let unzip = sandbox
        .program(given("UVX").with_file_name("python3"))
        .args(["-m", "zipfile", "-e"]);
    succeed(
        unzip
            .arg(packed(&format!("tabrelay-extension-{VERSION}.zip")))
            .arg(&extension),
    )
    .await;

    // With no `key`, the id comes from the folder's path, and so is another, as in a store.
    let hash = ring::digest::digest(
        &ring::digest::SHA256,
        extension.to_str().unwrap().as_bytes(),
    );
    let digits = hash.as_ref()[..16]
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15]);
    let id = String::from_iter(digits.map(|digit| char::from(b'a' + digit)));
    let setup = sandbox
        .program(bundle.join("server/tabrelay"))
        .args(["setup", "--no-agents"]);
    succeed(setup.env("BRIDGE_EXTENSION_IDS", id)).await;
    let compare = sandbox
        .program("diff")
        .args(["-r", "-x", "manifest.json", "-x", "build.js"]);
    succeed(
        compare
            .arg(&extension)
            .arg(sandbox.home().join("tabrelay-extension")),
    )
    .await;

    let _browser = open_browser(&sandbox, &extension);
    let manifest = read_json(bundle.join("manifest.json"));
    // As Claude Desktop may leave it. The manifest's command has to start it all the same.
    let forbid = sandbox.program("chmod").arg("600");
    succeed(forbid.arg(bundle.join("server/tabrelay"))).await;
    reads_a_page(
        &sandbox,
        relay_of(&sandbox, &manifest["server"]["mcp_config"], &bundle),
    )
    .await;
}

#[tokio::test]
async fn the_archive_is_where_binstall_looks_and_the_registry_entry_names_what_was_packed() {
    let sandbox = Sandbox::new();
    let cargo: Value = toml_edit::de::from_str(include_str!("../../Cargo.toml")).unwrap();
    let fill = |key: &str| {
        let template = cargo["package"]["metadata"]["binstall"][key]
            .as_str()
            .unwrap()
            .to_owned();
        [
            ("name", "tabrelay"),
            ("bin", "tabrelay"),
            ("binary-ext", ""),
            ("version", VERSION),
            ("target", &target()),
        ]
        .iter()
        .fold(template, |text, (name, value)| {
            text.replace(&format!("{{ {name} }}"), value)
        })
    };
    let address = fill("pkg-url");
    let archive = address.rsplit('/').next().unwrap();
    let check = sandbox
        .program("sha256sum")
        .args(["--check", &format!("{archive}.sha256")]);
    succeed(check.current_dir(given("PACKAGES"))).await;
    succeed(sandbox.program("tar").arg("-xzf").arg(packed(archive))).await;
    let program = sandbox.root().join(fill("bin-dir"));
    assert!(program.with_file_name("completions/_tabrelay").exists());
    reads_a_page(
        &sandbox,
        sandbox
            .program(program)
            .args(["mcp", "--launch", "temp", "--headless"]),
    )
    .await;

    let entry = read_json(packed("server.json"));
    succeed(
        sandbox
            .program("tar")
            .arg("-xzf")
            .arg(packed(&format!("npm-tabrelay-{VERSION}.tgz"))),
    )
    .await;
    assert_eq!(
        read_json(sandbox.root().join("package/package.json"))["mcpName"],
        entry["name"]
    );
    assert!(
        entry["description"].as_str().unwrap().len() <= 100,
        "the registry's limit"
    );
    let packages = entry["packages"].as_array().unwrap();
    assert!(packages.iter().all(|package| package["version"] == VERSION));
    let bundle = packages
        .iter()
        .find(|package| package["registryType"] == "mcpb")
        .unwrap();
    let file = packed(
        bundle["identifier"]
            .as_str()
            .unwrap()
            .rsplit('/')
            .next()
            .unwrap(),
    );
    assert!(
        succeed(sandbox.program("sha256sum").arg(file))
            .await
            .starts_with(bundle["fileSha256"].as_str().unwrap())
    );
}
