//! A made-up machine: a sandbox, a network with no way out, and mounts of its own.

use std::ffi::OsStr;
use std::path::Path;

use crate::authority::Identity;
use crate::team::{Room, rooms_file, succeed};
use kit::{Extension, Host, Launch, Process, Sandbox, binary, eventually};

pub struct Machine {
    /// Holds the namespaces. It reads our pipe, so they go when the test does, however it ends.
    anchor: Process,
    pub sandbox: Sandbox,
}

impl Machine {
    /// `hosts` is its `/etc/hosts`, the only way in which it resolves names.
    pub async fn new(hosts: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("hosts", format!("127.0.0.1 localhost\n{hosts}\n"));
        sandbox.write("nsswitch.conf", "hosts: files\n");
        let start = "ip link set lo up && mount --bind hosts /etc/hosts \
                     && mount --bind nsswitch.conf /etc/nsswitch.conf && mount -t tmpfs shm /dev/shm \
                     && echo ready >&2 && read -r _";
        let unshare = with_sbin(sandbox.program("unshare"));
        let mut anchor = unshare
            .args(["--net", "--mount", "sh", "-c", start])
            .spawn();
        eventually("the namespaces", async || {
            assert!(
                anchor.is_running(),
                "these tests need root: {}",
                anchor.stderr()
            );
            anchor.stderr().contains("ready").then_some(())
        })
        .await;
        Self { anchor, sandbox }
    }

    pub fn program(&self, program: impl AsRef<OsStr>) -> Launch {
        let target = self.anchor.pid().to_string();
        let enter = with_sbin(self.sandbox.program("nsenter"));
        enter
            .args(["--target", &target, "--net", "--mount", "--"])
            .arg(program)
    }

    pub fn tabrelay(&self, args: &[&str]) -> Launch {
        self.program(binary()).args(args)
    }

    /// Runs a shell script that must succeed, and returns what it printed.
    pub async fn run(&self, script: &str) -> String {
        let output = self.program("sh").args(["-ec", script]).output().await;
        assert_eq!(output.code, Some(0), "{script}: {output:?}");
        output.stdout
    }

    /// Joins two machines by a cable called `name` at both ends, with addresses `net.1` here and `net.2` there.
    pub async fn wire(&self, other: &Self, name: &str, net: &str) {
        let there = other.anchor.pid();
        self.run(&format!(
            "ip link add {name} type veth peer name {name} netns {there}"
        ))
        .await;
        for (machine, host) in [(self, 1), (other, 2)] {
            machine
                .run(&format!(
                    "ip address add {net}.{host}/24 dev {name}; ip link set {name} up"
                ))
                .await;
        }
    }

    /// Silently drops the arriving packets that match an nftables rule.
    pub async fn drop_packets(&self, rule: &str) {
        let chain = "add chain inet cut input { type filter hook input priority 0; }";
        self.run(&format!(
            "nft 'add table inet cut; {chain}; add rule inet cut input {rule} counter drop'"
        ))
        .await;
    }

    /// Ends the dropping, and asserts that there was something to drop.
    pub async fn heal(&self) {
        let rules = self
            .run("nft list table inet cut; nft delete table inet cut")
            .await;
        assert!(
            rules.contains("packets") && !rules.contains("packets 0 "),
            "{rules}"
        );
    }

    /// Starts a server, and waits until it listens on `port`.
    pub async fn serve(&self, launch: Launch, port: u16) -> Process {
        let mut server = launch.own_group().spawn();
        eventually(&format!("a server on port {port}"), async || {
            assert!(
                server.is_running(),
                "the server exited: {}",
                server.stderr()
            );
            let listeners = self.run(&format!("ss -Hltn sport = :{port}")).await;
            (!listeners.is_empty()).then_some(())
        })
        .await;
        server
    }

    /// A bridge with TLS on port 443 of every address, and its room `desk`.
    pub async fn team_bridge(&self, identity: &Identity) -> (Process, Room) {
        let room = Room::add(&self.sandbox, "desk").await;
        let bridge = self
            .tabrelay(&["bridge", "--listen", "[::]:443", "--rooms"])
            .arg(rooms_file(&self.sandbox));
        (self.serve(bridge.args(identity.flags()), 443).await, room)
    }

    pub fn relay(&self, url: &str, room: &Room) -> Launch {
        self.tabrelay(&["mcp"])
            .env("BRIDGE_URL", url)
            .env("BRIDGE_TOKEN", &room.agent_token)
    }

    /// Starts a host that is shared in the room, pairs this machine with it, and gives a relay whose
    /// link is sealed. The two keep their files in `pair`, apart from the machine's other programs.
    pub async fn seal(
        &self,
        (url, room): (&str, &Room),
        (pair, extension): (&Sandbox, &Extension),
        variables: &[(&str, &OsStr)],
    ) -> (Host, Launch) {
        let side = |name: &str, args: &[&str]| {
            self.tabrelay(args)
                .envs(variables)
                .env("HOME", pair.folder(name))
                .env("XDG_CONFIG_HOME", pair.folder(name))
                .env("XDG_DATA_HOME", pair.folder(name))
                .env("BRIDGE_SOCKET_DIR", pair.folder(&format!("{name}-sockets")))
        };
        succeed(
            side("laptop", &["share", url]),
            &serde_json::json!(room).to_string(),
        )
        .await;
        let invitation = succeed(side("laptop", &["pair", "server"]), "")
            .await
            .stdout;
        let host = Host::start(side("laptop", &["host"]), extension).await;
        succeed(side("server", &["join"]), &invitation).await;
        (host, side("server", &["mcp"]))
    }

    pub fn host(&self, url: &str, room: &Room, ca_file: &Path) -> Launch {
        self.tabrelay(&["host"])
            .env("BRIDGE_SHARE_UNSEALED", "true")
            .env("BRIDGE_SHARE_URL", url)
            .env("BRIDGE_SHARE_TOKEN", &room.browser_token)
            .env("BRIDGE_CA_FILE", ca_file)
    }
}

fn with_sbin(launch: Launch) -> Launch {
    launch.env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin")
}
