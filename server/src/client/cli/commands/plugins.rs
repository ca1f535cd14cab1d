use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use holdco_entities::PluginLogLevel;

use super::prelude::*;
use crate::domain::plugins::manifest::is_key;

const ROW: Columns = &["key=pluginKey", "name=displayName", "version", "status"];
const DETAIL: Columns = &[
    "key=pluginKey",
    "name=displayName",
    "description",
    "version",
    "status",
    "source=packageName",
    "capabilities",
    "warnings",
];
const IN_COMPANY: Columns =
    &["key=pluginKey", "name=displayName", "version", "status", "enabled", "webhooks=webhooks.url"];
const HEALTH: Columns = &[
    "worker",
    "healthy",
    "message",
    "restarts",
    "started=startedAt",
    "retry=nextStartAt",
    "companies=companies.name",
    "behind=companies.eventsBehind",
];
const JOB_RUN: Columns = &["id", "time=createdAt", "trigger", "status", "milliseconds=durationMs", "error"];
const ONE: &str = "/plugins/{pluginId}";
const CONFIG: &str = "/companies/{companyId}/plugins/{pluginId}/config";

/// The files of a folder in `plugins/templates`.
macro_rules! template {
    ($folder:literal: $($file:literal),+) => {
        &[$(($file, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../plugins/templates/", $folder, "/", $file)))),+]
    };
}

type Template = &'static [(&'static str, &'static str)];
const NODE: Template = template!("node": ".gitignore", "README.md", "package.json", "rolldown.config.ts", "tsconfig.json",
    "src/manifest.ts", "src/ui.tsx", "src/worker.ts");
const PYTHON: Template =
    template!("python": ".gitignore", "README.md", "holdco_plugin.py", "manifest.json", "ui/index.js", "worker.py");

pub fn commands() -> Vec<Command> {
    let named = |command: Command| command.args([positional("plugin", "The plugin's key or id").field("pluginId")]);
    let job = |command: Command| named(command).args([positional("job", "The job's key").field("jobKey")]);
    let source = || positional("source", "An npm package, or a folder or a tarball on the server's machine").local();
    let fetching = || {
        [
            option("version", "The npm package's version, range or tag"),
            switch("accept", "Accept the capabilities that it asks for").local(),
        ]
    };
    let plugins = [
        custom("new", "Write a working plugin to start from", write_template).args([
            positional("folder", "A new or empty folder"),
            option("template", "Its language").choices(&["node", "python"]).or("node"),
            option("id", "Its key [default: the folder's name]"),
        ]),
        post("install", "Install a plugin, and show what it asks for", "/plugins/install")
            .args([source()])
            .args(fetching())
            .shows(DETAIL)
            .run(fetch),
        named(post("upgrade", "Fetch a plugin again", "/plugins/{pluginId}/upgrade"))
            .args([source().optional()])
            .args(fetching())
            .shows(DETAIL)
            .run(fetch),
        named(get("accept", "Accept the capabilities that a plugin or its upgrade asks for", ONE))
            .shows(DETAIL)
            .run(accept),
        named(delete("decline", "Drop the upgrade that waits", "/plugins/{pluginId}/upgrade")).shows(DETAIL),
        get("list", "List the server's plugins", "/plugins").shows(ROW),
        named(get("get", "Show a plugin, and what it asks for", ONE)).shows(DETAIL).run(show_one),
        get("available", "List the plugins that the company can enable", "/companies/{companyId}/plugins")
            .shows(IN_COMPANY),
        named(post("enable", "Let a plugin serve the company", "/companies/{companyId}/plugins/{pluginId}/enable"))
            .args([option("config", "Its settings").json().field("configJson")])
            .shows(IN_COMPANY),
        named(post("disable", "Take a plugin from the company", "/companies/{companyId}/plugins/{pluginId}/disable"))
            .shows(IN_COMPANY),
        named(get("config", "Print the company's settings for a plugin", CONFIG)).shows_text("configJson"),
        named(put("configure", "Replace the company's settings for a plugin", CONFIG))
            .args([positional("config", "The settings").json().field("configJson")])
            .shows_text("configJson"),
        named(get("health", "Show how a plugin's worker is doing", "/plugins/{pluginId}/health")).shows(HEALTH),
        named(list("logs", "List a plugin's log, newest first", "/plugins/{pluginId}/logs"))
            .args([option("level", "The least level").one_of::<PluginLogLevel>()])
            .shows(&["time=createdAt", "level", "message"]),
        named(get("jobs", "List a plugin's jobs", "/plugins/{pluginId}/jobs")).shows(&[
            "key=jobKey",
            "name=displayName",
            "schedule",
            "last=lastRunAt",
            "next=nextRunAt",
        ]),
        job(get("runs", "List a job's latest runs", "/plugins/{pluginId}/jobs/{jobKey}/runs")).shows(JOB_RUN),
        job(post("run", "Run a job now", "/plugins/{pluginId}/jobs/{jobKey}/trigger")).shows(JOB_RUN),
        get("tools", "List the tools of the company's plugins", "/companies/{companyId}/plugin-tools")
            .shows(&["name", "description"]),
        post("call", "Call a plugin's tool", "/companies/{companyId}/plugin-tools/execute")
            .args([
                positional("tool", "Its name, as KEY:TOOL"),
                positional("parameters", "Its parameters").json().optional(),
            ])
            .shows_text("result"),
        named(post("stop", "Stop a plugin for every company", "/plugins/{pluginId}/disable")).shows(DETAIL),
        named(post("start", "Let a stopped plugin run again", "/plugins/{pluginId}/enable")).shows(DETAIL),
        named(post("restart", "Start a plugin's worker again now", "/plugins/{pluginId}/restart")).shows(DETAIL),
        named(delete("uninstall", "Remove a plugin, with its settings and state in every company", ONE)).asks_first(),
    ];
    vec![group("plugin", "Plugins: write, install, enable and watch them", plugins)]
}

async fn fetch(call: Call) -> Result<()> {
    let mut request = call.request().await?;
    if let Some(source) = call.text("source") {
        let is_local = source.starts_with(['.', '/']) || Path::new(source).exists();
        let name = if is_local { std::path::absolute(source)?.display().to_string() } else { source.to_owned() };
        (request.body["packageName"], request.body["isLocalPath"]) = (name.into(), is_local.into());
        if let Some((name, version)) = source.rsplit_once('@').filter(|(name, _)| !is_local && !name.is_empty()) {
            (request.body["packageName"], request.body["version"]) = (name.into(), version.into());
        }
    }
    let plugin = call.api()?.patient()?.post(&request.path, request.body).await?;
    settle(&call, plugin, call.has("accept")).await
}

async fn accept(call: Call) -> Result<()> {
    settle(&call, call.send(call.request().await?).await?, true).await
}

async fn show_one(call: Call) -> Result<()> {
    settle(&call, call.send(call.request().await?).await?, false).await
}

/// Shows the plugin with what it asks for, and accepts that if asked to.
async fn settle(call: &Call, plugin: Value, accepts: bool) -> Result<()> {
    let (key, request) = (plain(&plugin["pluginKey"]), &plugin["request"]);
    let Some(capabilities) = request["capabilities"].as_array() else { return call.show(&plugin).await };
    terminal::note(&format!("Version {} of {key} asks to:", plain(&request["version"])));
    for capability in capabilities.iter().filter(|capability| capability["isNew"] == true) {
        terminal::note(&format!("  {} ({})", plain(&capability["description"]), plain(&capability["name"])));
    }
    request["warnings"].as_array().into_iter().flatten().for_each(|warning| terminal::note(&plain(warning)));
    if !accepts {
        terminal::note(&format!("To allow that: holdco plugin accept {key}"));
        return call.show(&plugin).await;
    }
    let accepted = call.api()?.post(&format!("/plugins/{key}/accept"), json!({ "digest": request["digest"] })).await?;
    call.show(&accepted).await
}

async fn write_template(call: Call) -> Result<()> {
    let folder = std::path::absolute(plain(call.value("folder")))?;
    let name = folder.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace(' ', "-");
    let key = call.text("id").map_or(name, str::to_owned);
    if !is_key(&key) {
        return Err(
            Kind::Invalid.because(format!("`{key}` cannot be a key. Give --id, of a-z, 0-9, `.`, `_` and `-`."))
        );
    }
    if fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Kind::Conflict.because(format!("{} is not empty. Name a new folder.", folder.display())));
    }
    let words = key.replace(['.', '_', '-'], " ");
    let title = words[..1].to_uppercase() + words[1..].trim_end();
    let is_node = call.text("template") == Some("node");
    for (name, text) in if is_node { NODE } else { PYTHON } {
        let file = folder.join(name);
        fs::create_dir_all(file.parent().unwrap_or(&folder))?;
        fs::write(&file, text.replace("__PLUGIN_ID__", &key).replace("__PLUGIN_NAME__", &title))?;
        if text.starts_with("#!") {
            fs::set_permissions(file, fs::Permissions::from_mode(0o755))?;
        }
    }
    let build = if is_node { "  npm install && npm run build\n" } else { "" };
    terminal::note(&format!(
        "Next, in that folder:\n{build}  holdco plugin install . --accept\n  holdco plugin enable {key}"
    ));
    call.show_as(View::Text("folder"), &json!({ "folder": folder, "pluginKey": key })).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_a_template_is_embedded() {
        for (name, template) in [("node", NODE), ("python", PYTHON)] {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../plugins/templates").join(name);
            let is_source = |entry: &walkdir::DirEntry| {
                !["node_modules", "dist", "__pycache__"].iter().any(|made| entry.file_name() == *made)
            };
            let files = walkdir::WalkDir::new(&folder).into_iter().filter_entry(is_source).flatten();
            for file in files.filter(|entry| !entry.file_type().is_dir()) {
                assert!(template.iter().any(|(path, _)| folder.join(path) == file.path()), "{}", file.path().display());
            }
        }
    }
}
