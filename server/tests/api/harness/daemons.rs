//! SeaweedFS and nginx, on loopback. Each ends with the tests, however they end.

use std::{
    env,
    fs::{self, File},
    net::TcpListener,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        LazyLock,
        atomic::{AtomicU16, Ordering},
    },
};

use futures_util::TryStreamExt;
use object_store::{ObjectStore, ObjectStoreExt, RetryConfig, aws::AmazonS3Builder, path::Path as Key};
use serde_json::json;
use tokio::sync::OnceCell;

use super::{Relay, Target, eventually};

const BUCKET: &str = "holdco";
const ACCESS_KEY_ID: &str = "tests";
const SECRET_ACCESS_KEY: &str = "the-secret-key-of-the-tests";

/// Runs a program until its own stdin closes, and then removes the files in `$LEFT`.
const KEEPER: &str = r#""$@" & read -r _; kill -"$SIGNAL" $!; wait; rm -rf $LEFT"#;

/// A port that a program can give up and take again, because the system hands out only higher ones.
pub fn free_port() -> u16 {
    static NEXT: LazyLock<AtomicU16> = LazyLock::new(|| AtomicU16::new(fastrand::u16(10_000..30_000)));
    let mut ports = std::iter::repeat_with(|| NEXT.fetch_add(1, Ordering::Relaxed));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

struct Daemon {
    _keeper: Child,
    log: PathBuf,
}

impl Daemon {
    fn start(program: &str, signal: &str, config: &str, arguments: &[String], left: &[String]) -> Self {
        let folder = tempfile::Builder::new().prefix("holdco-daemon-").tempdir_in("/tmp").unwrap().keep();
        fs::write(folder.join("config"), config).unwrap();
        let log = File::create(folder.join("log")).unwrap();
        let mut keeper = Command::new("sh");
        keeper.args(["-c", KEEPER, "keeper"]).arg(find(program)).args(arguments).current_dir(&folder);
        keeper.env_clear().env("PATH", env::var_os("PATH").unwrap()).env("HOME", &folder).env("SIGNAL", signal);
        keeper.env("LEFT", format!("{} {}", folder.display(), left.join(" ")));
        keeper.stdin(Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log).process_group(0);
        Self { _keeper: keeper.spawn().unwrap(), log: folder.join("log") }
    }

    fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap_or_default()
    }
}

fn find(program: &str) -> PathBuf {
    let installed = [Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tools/seaweedfs/bin"), "/usr/sbin".into()];
    let path = env::var_os("PATH").unwrap();
    let mut places = env::split_paths(&path).chain(installed).map(|folder| folder.join(program));
    places.find(|place| place.is_file()).unwrap_or_else(|| panic!("The tests need {program}: `.ci/install {program}`"))
}

/// A folder of its own in a bucket that all tests share.
pub struct Bucket {
    endpoint: String,
    prefix: String,
}

impl Bucket {
    pub async fn new() -> Self {
        static SERVICE: OnceCell<(String, Daemon)> = OnceCell::const_new();
        let (endpoint, _) = SERVICE.get_or_init(start_seaweedfs).await;
        Self { endpoint: endpoint.clone(), prefix: uuid::Uuid::new_v4().to_string() }
    }

    /// What makes a server use it.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        vec![
            ("HOLDCO_STORAGE_URL", format!("s3://{BUCKET}/{}", self.prefix)),
            ("HOLDCO_S3_ENDPOINT", self.endpoint.clone()),
            ("HOLDCO_S3_ACCESS_KEY_ID", ACCESS_KEY_ID.into()),
            ("HOLDCO_S3_SECRET_ACCESS_KEY", SECRET_ACCESS_KEY.into()),
        ]
    }

    /// A way to it that can be broken, and its URL.
    pub async fn relay(&self) -> (Relay, String) {
        let relay = Relay::to(Target::Port(self.endpoint.rsplit(':').next().unwrap().parse().unwrap())).await;
        let url = format!("http://127.0.0.1:{}", relay.port);
        (relay, url)
    }

    /// The keys of its objects.
    pub async fn keys(&self) -> Vec<String> {
        let objects = client(&self.endpoint).list(Some(&Key::from(self.prefix.as_str())));
        let keys = objects.map_ok(|object| object.location.as_ref()[self.prefix.len() + 1..].to_owned());
        keys.try_collect().await.unwrap()
    }
}

/// With an endpoint and both keys, the client talks to nothing else.
fn client(endpoint: &str) -> impl ObjectStore + use<> {
    drop(holdco_adapters::http_client());
    let builder = AmazonS3Builder::new().with_endpoint(endpoint).with_allow_http(true).with_bucket_name(BUCKET);
    let builder = builder.with_access_key_id(ACCESS_KEY_ID).with_secret_access_key(SECRET_ACCESS_KEY);
    builder.with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() }).build().unwrap()
}

async fn start_seaweedfs() -> (String, Daemon) {
    let credentials = json!([{ "accessKey": ACCESS_KEY_ID, "secretKey": SECRET_ACCESS_KEY }]);
    let config = json!({ "identities": [{ "name": "tests", "credentials": credentials, "actions": ["Admin"] }] });
    let fixed = "server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.peers=none \
        -master.volumeSizeLimitMB=1024 -volume.max=50 -volume.minFreeSpace=0 -filer.localSocket=filer.sock \
        -s3 -s3.config=config -s3.port.iceberg=0 -s3.localSocket=s3.sock";
    let (mut arguments, mut sockets, mut port) = (Vec::from_iter(fixed.split(' ').map(String::from)), Vec::new(), 0);
    for part in ["master", "volume", "filer", "s3"] {
        let grpc = free_port();
        port = free_port();
        arguments.extend([format!("-{part}.port={port}"), format!("-{part}.port.grpc={grpc}")]);
        sockets.push(format!("/tmp/seaweedfs-{part}-grpc-{grpc}.sock"));
    }
    let daemon = Daemon::start("weed", "KILL", &config.to_string(), &arguments, &sockets);
    let endpoint = format!("http://127.0.0.1:{port}");
    // An admin's first object makes its bucket.
    eventually("SeaweedFS to take an object", async || {
        client(&endpoint).put(&Key::from("ready"), "yes".into()).await.map_err(|error| (error, daemon.log()))
    })
    .await;
    (endpoint, daemon)
}

/// nginx, which gives each request to the next server in turn.
pub struct Balancer {
    pub port: u16,
    _daemon: Daemon,
}

impl Balancer {
    pub async fn start(servers: impl IntoIterator<Item = u16>) -> Self {
        let port = free_port();
        let servers: String = servers.into_iter().map(|port| format!("server 127.0.0.1:{port} max_fails=0;")).collect();
        let config = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
            http {{
                access_log off;
                client_body_temp_path t1; proxy_temp_path t2; fastcgi_temp_path t3; uwsgi_temp_path t4; scgi_temp_path t5;
                upstream holdco {{ {servers} }}
                server {{
                    listen 127.0.0.1:{port};
                    client_max_body_size 0;
                    location / {{ proxy_pass http://holdco; proxy_http_version 1.1; proxy_set_header Host $http_host; }}
                }}
            }}"
        );
        let arguments = ["-p", ".", "-c", "config", "-e", "stderr"].map(String::from);
        let daemon = Daemon::start("nginx", "TERM", &config, &arguments, &[]);
        eventually("nginx to listen", async || {
            tokio::net::TcpStream::connect(("127.0.0.1", port)).await.map_err(|_| daemon.log())
        })
        .await;
        Self { port, _daemon: daemon }
    }
}
