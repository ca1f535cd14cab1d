//! Plugins, with a fixture on the real SDK at its first release and its latest.

mod calls;
mod events;
mod faults;
mod installing;
mod servers;
mod serving;

use std::{
    fmt::{self, Display, Formatter},
    fs,
    path::PathBuf,
};

use holdco::domain::plugins::capabilities;

use crate::harness::*;

const TOOLS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools");
const KEY: &str = "test.fixture";
const FIRST: &str = "plugin-sdk-first";
const LATEST: &str = "plugin-sdk-latest";

/// An installed plugin, as one company sees it. It displays as its path on the server.
#[derive(Clone)]
struct Fixture {
    company: Company,
    key: String,
}

impl Display for Fixture {
    fn fmt(&self, formatter: &mut Formatter) -> fmt::Result {
        write!(formatter, "/plugins/{}", self.key)
    }
}

/// With every capability, and one of each thing that a plugin can declare.
fn whole_manifest() -> Value {
    let token = json!({ "type": "string", "format": "secret-ref" });
    let settings = json!({ "greeting": { "type": "string", "minLength": 2, "default": "Hello" }, "token": token });
    let parameters = json!({ "type": "object", "properties": { "name": { "type": "string" } }, "required": ["name"] });
    json!({
        "capabilities": capabilities::ALL.iter().map(|(name, _)| *name).collect::<Vec<_>>(),
        "instanceConfigSchema": { "type": "object", "properties": settings, "additionalProperties": false },
        "jobs": [
            { "jobKey": "nightly", "displayName": "Nightly", "schedule": "0 0 * * *" },
            { "jobKey": "broken", "displayName": "Broken" },
        ],
        "webhooks": [{ "endpointKey": "push", "displayName": "Push" }],
        "tools": [{ "name": "greet", "displayName": "Greet", "description": "Greets someone", "parametersSchema": parameters }],
        "ui": { "slots": [{ "type": "dashboardWidget", "id": "tile", "displayName": "Tile", "exportName": "Tile" }] },
    })
}

/// Writes the fixture's package. Its manifest is CommonJS for the first SDK, and a module for the latest.
fn write_package(world: &World, sdk: &str, more: Value) -> PathBuf {
    let manifest = json!({
        "id": KEY,
        "apiVersion": 1,
        "version": "1.0.0",
        "displayName": "Fixture",
        "description": "Does as the tests say.",
        "capabilities": [],
        "entrypoints": { "worker": "./dist/worker.mjs", "ui": "./dist/ui" },
    });
    let manifest = merged(manifest, more);
    let folder = world.folder().join(text(&manifest["id"]));
    let (file, export) =
        if sdk == FIRST { ("manifest.cjs", "module.exports =") } else { ("manifest.mjs", "export default") };
    let described =
        json!({ "name": "@test/fixture", "version": manifest["version"], "paperclipPlugin": { "manifest": file } });
    let worker = fs::read_to_string(format!("{TOOLS}/plugin_worker.mjs")).unwrap();
    fs::create_dir_all(folder.join("dist/ui")).unwrap();
    for (name, content) in [
        ("package.json", described.to_string()),
        (file, format!("console.log('Loading.');\n{export} {manifest};")),
        (
            "dist/worker.mjs",
            worker.replace("@paperclipai/plugin-sdk", &format!("{TOOLS}/node_modules/{sdk}/dist/index.js")),
        ),
        ("dist/ui/index.js", "export const Tile = () => null;".into()),
    ] {
        fs::write(folder.join(name), content).unwrap();
    }
    folder
}

async fn try_install(company: &Company, path: &std::path::Path) -> Reply {
    company.try_post("/plugins/install", json!({ "packageName": path, "isLocalPath": true })).await
}

impl Fixture {
    /// Accepted, enabled for the company, and running.
    async fn start(company: &Company, sdk: &str, manifest: Value) -> Self {
        Self::start_from(company, write_package(&company.world, sdk, manifest)).await
    }

    async fn start_from(company: &Company, folder: PathBuf) -> Self {
        Self::accept(company, &try_install(company, &folder).await.expect(201)).await.enable_for(company).await
    }

    async fn accept(company: &Company, plugin: &Value) -> Self {
        let fixture = Self { company: company.clone(), key: text(&plugin["pluginKey"]).to_owned() };
        company.post(format!("{fixture}/accept"), json!({ "digest": plugin["request"]["digest"] })).await;
        fixture
    }

    async fn enable_for(&self, company: &Company) -> Self {
        let fixture = Self { company: company.clone(), key: self.key.clone() };
        company.post(fixture.here("enable"), json!({})).await;
        fixture.data("echo", json!({})).await;
        fixture
    }

    /// A path below the plugin's in the company.
    fn here(&self, path: &str) -> String {
        format!("{}{self}/{path}", self.company)
    }

    async fn data(&self, key: &str, params: Value) -> Value {
        self.company.post(self.here(&format!("data/{key}")), json!({ "params": params })).await["data"].take()
    }

    async fn try_act(&self, key: &str, params: Value) -> Reply {
        self.company.try_post(self.here(&format!("actions/{key}")), json!({ "params": params })).await
    }

    /// Calls a function of the SDK's context. Gives its `result`, or the `code` and `message` of its failure.
    async fn sdk(&self, path: &str, args: Value) -> Value {
        self.try_act("sdk", json!({ "path": path, "args": args })).await.ok()["data"].take()
    }

    async fn result(&self, path: &str, args: Value) -> Value {
        let mut outcome = self.sdk(path, args).await;
        assert!(outcome.get("result").is_some(), "{path} gave {outcome}");
        outcome["result"].take()
    }

    /// The `events`, `configs`, `jobs` or `webhooks` that the worker has had.
    async fn told(&self, kind: &str) -> Value {
        self.data("told", json!({ "kind": kind })).await
    }

    async fn until_health(&self, expected: Value) -> Value {
        self.company.until(format!("{self}/health"), expected).await
    }

    /// All events, once the company's log has been gone through.
    async fn heard(&self) -> Value {
        eventually("the plugin to catch up", async || {
            let health = self.company.get(format!("{self}/health")).await;
            let own = only(&health["companies"], json!({ "companyId": self.company.id }));
            if health["worker"] == "running" && own["eventsBehind"] == 0 { Ok(()) } else { Err(health) }
        })
        .await;
        self.told("events").await
    }

    async fn until_logged(&self, part: &str) -> Value {
        eventually(part, async || {
            let lines = self.company.get(format!("{self}/logs?limit=1000")).await;
            items(&lines).iter().find(|line| text(&line["message"]).contains(part)).cloned().ok_or(lines)
        })
        .await
    }

    /// Waits for the worker's failure of this number, and moves the clock past its backoff.
    async fn outwait_failure(&self, restarts: u32) {
        self.until_failed(restarts).await;
        self.company.world.clock.advance(std::time::Duration::from_secs(1 << (restarts - 1)));
    }

    /// Returns the health. The worker may be back by then.
    async fn until_failed(&self, restarts: u32) -> Value {
        eventually("the worker to fail", async || {
            let health = self.company.get(format!("{self}/health")).await;
            if number(&health["restarts"]) >= restarts.into() { Ok(health) } else { Err(health) }
        })
        .await
    }
}

/// A listener to what a company's plugins stream.
struct Stream(futures_util::stream::BoxStream<'static, Result<sse_stream::Sse, sse_stream::Error>>);

impl Stream {
    async fn open(company: &Company) -> Self {
        Self::open_at(company, company).await
    }

    async fn open_at(server: &Client, company: &Company) -> Self {
        let response = server.request(Method::GET, format!("{company}/plugin-streams")).send().await.unwrap();
        assert_eq!(response.status(), 200);
        Self(Box::pin(sse_stream::SseStream::from_bytes_stream(response.bytes_stream())))
    }

    async fn next(&mut self) -> Value {
        loop {
            let event = tokio::time::timeout(PATIENCE, futures_util::StreamExt::next(&mut self.0)).await;
            if let Some(data) = event.expect("nothing was streamed").unwrap().unwrap().data {
                return data.parse().unwrap();
            }
        }
    }
}
