//! The package commands of the group `company`.

use std::{collections::BTreeMap, fs, io::Write, path::Path};

use reqwest::{Method, multipart};

use super::prelude::*;
use crate::{
    client::cli::{input, view::one_line},
    domain::packages::{PackageFile, show_files},
    file_tree::{self, MOST_ARCHIVE_BYTES},
};

const PARTS: [&str; 5] = ["company", "agents", "projects", "issues", "skills"];
const STARTER: &str = "starter:";

pub fn commands() -> Vec<Command> {
    let only = || option("only", "The parts to take [default: all]").choices(&PARTS).many().local();
    vec![
        get("starters", "List the ready-made companies", "/starters").shows(&["slug", "name", "description"]),
        post("import", "Import a package, with its agents and routines paused", "/companies/import")
            .args([
                positional("source", "A folder, a zip or tar.gz, a git URL, or starter:SLUG").local(),
                option("ref", "A branch, tag or commit of the repository").local(),
                option("path", "The package's folder in the repository").local(),
                option("into", "Import into this company, and found no new one").local(),
                option("name", "The new company's name").local(),
                option("adapter", "For agents that name none [default: claude_local]")
                    .field("defaultAdapter.adapterType"),
                option("adapter-config", "That adapter's settings").field("defaultAdapter.adapterConfig").json(),
                option("secrets", "Values by name. Give them in a file").field("secretValues").json(),
                option("on-collision", "What to do with a name that is taken [default: rename]")
                    .field("collisionStrategy")
                    .choices(&["rename", "skip", "replace"]),
                only(),
                switch("dry-run", "Only show what it would do").local(),
                switch("yes", "Do not ask before replacing").local(),
            ])
            .shows(&["id=company.id", "name=company.name", "prefix=company.issuePrefix"])
            .run(import),
        post("start", "Start the agents and routines that imports left paused", "/companies/{companyId}/imports/start")
            .shows(&["agents", "routines", "warnings"]),
        post("export", "Save a company as a package, without its secrets", "/companies/{companyId}/exports")
            .args([positional("path", "A new or empty folder, or a new file that ends in .zip").local(), only()])
            .shows(&["files=counts.files", "agents=counts.agents", "projects=counts.projects", "issues=counts.issues"])
            .run(export),
    ]
}

fn parts(call: &Call) -> Value {
    let is_taken = |part: &str| call.value("only").as_array().is_none_or(|only| only.iter().any(|name| name == part));
    PARTS.into_iter().map(|part| (part, is_taken(part))).collect()
}

async fn import(call: Call) -> Result<()> {
    let (api, mut body) = (call.api()?, call.request().await?.body);
    body["include"] = parts(&call);
    body["target"] = match call.text("into") {
        Some(_) if call.has("name") => return Err(Kind::Invalid.because("Give --into or --name, not both.")),
        Some(company) => {
            json!({ "mode": "existing_company", "companyId": call.session()?.id(&COMPANY, company).await? })
        }
        None => json!({ "mode": "new_company", "newCompanyName": call.value("name") }),
    };
    let archive = read_source(&call, &mut body).await?;
    let send = async |path: &str| {
        let request = api.request(Method::POST, path)?;
        let request = match &archive {
            Some(bytes) => {
                let form = multipart::Form::new().part("package", multipart::Part::bytes(bytes.clone()));
                request.multipart(form.text("meta", body.to_string()))
            }
            None => request.json(&body),
        };
        api.json(api.send(request).await?).await
    };

    let preview = send("/companies/import/preview").await?;
    match (call.has("dry-run"), call.common.json) {
        (true, true) => call.show(&preview).await?,
        (true, false) => terminal::print(&describe(&preview))?,
        (false, false) if !call.common.quiet => terminal::note(&describe(&preview)),
        (false, _) => {}
    }
    if let Some(error) = list_of(&preview["errors"]).first() {
        return Err(Kind::Invalid.because(format!("The package cannot be imported. {}", plain(error))));
    }
    if call.has("dry-run") {
        return Ok(());
    }
    if call.text("on-collision") == Some("replace") && !call.has("yes") {
        input::confirm()?;
    }
    let result = send("/companies/import").await?;
    call.show(&result).await?;
    if !call.common.json && !call.common.quiet {
        let id = plain(&result["company"]["id"]);
        terminal::note(&format!("Nothing runs until `holdco company start --company {id}`."));
    }
    Ok(())
}

/// Puts the source in `body`, or returns it if it is an archive.
async fn read_source(call: &Call, body: &mut Value) -> Result<Option<Vec<u8>>> {
    let source = plain(call.value("source"));
    let path = Path::new(&source);
    let is_git = source.contains(':') && !source.starts_with(STARTER) && !path.exists();
    if !is_git && (call.has("ref") || call.has("path")) {
        return Err(Kind::Invalid.because("--ref and --path go only with a git URL."));
    }
    body["source"] = match source.strip_prefix(STARTER) {
        Some(slug) => json!({ "type": "starter", "slug": slug }),
        None if is_git => json!({ "type": "git", "url": source, "ref": call.value("ref"), "path": call.value("path") }),
        None if path.is_dir() => {
            let files = file_tree::from_folder(std::path::absolute(path)?).await.and_then(|tree| tree.files_in(""));
            json!({ "type": "inline", "files": show_files(&files.map_err(|error| Kind::Invalid.because(error.message))?) })
        }
        None => return input::bytes(&source, MOST_ARCHIVE_BYTES as u64).map(Some),
    };
    Ok(None)
}

/// A line for each thing that the import would do. None is cut, since a command's end matters as much as its start.
fn describe(preview: &Value) -> String {
    let plan = &preview["plan"];
    let mut lines = vec![format!("{:7}company {}", plain(&plan["companyAction"]), plain(&plan["companyName"]))];
    for kind in ["goal", "agent", "squad", "skill", "project", "issue"] {
        for record in list_of(&plan[format!("{kind}Plans")]) {
            let (kind, runtime) = (if record["isRoutine"] == true { "routine" } else { kind }, &record["runtime"]);
            let command = runtime["command"].as_str().map(|command| format!("runs {command}"));
            let flags = list_of(&runtime["dangerousFlags"]).iter().map(plain);
            let gate = (record["needsApproval"] == true).then(|| "needs approval".to_owned());
            let details = command.into_iter().chain(flags).chain(gate).chain(record["reason"].as_str().map(Into::into));
            let line = format!("{:7}{kind:8}{}", plain(&record["action"]), plain(&record["plannedName"]));
            lines.push(details.fold(line, |line, detail| format!("{line}; {detail}")));
        }
    }
    for input in list_of(&preview["envInputs"]) {
        let owner = input["agentSlug"].as_str().or(input["projectSlug"].as_str()).unwrap_or_default();
        let value = match plain(&input["source"]).as_str() {
            "package" => input["defaultValue"].to_string(),
            "company" => "the company's secret".into(),
            "request" => "as given".into(),
            _ => "no value yet".into(),
        };
        lines.push(format!("set    {} for {owner}: {value}", plain(&input["key"])));
    }
    for (label, key) in [("Warning", "warnings"), ("Error", "errors")] {
        lines.extend(list_of(&preview[key]).iter().map(|text| format!("{label}: {}", plain(text))));
    }
    lines.iter().map(|line| one_line(line) + "\n").collect()
}

/// The package appears whole or not at all, and never in the place of other files.
async fn export(call: Call) -> Result<()> {
    let (path, mut request) = (plain(call.value("path")), call.request().await?);
    let unwritable = |error| Kind::Failed.because(format!("Cannot write {path}: {error}."));
    let target = std::path::absolute(&path).map_err(unwritable)?;
    let beside = target.parent().unwrap_or(&target);
    request.body["include"] = parts(&call);
    let mut exported = call.send(request).await?;
    let files = serde_json::from_value::<BTreeMap<String, PackageFile>>(exported["files"].take());
    let files = files.map_err(|error| Kind::Failed.because(error.to_string()))?;
    let files = files.into_iter().map(|(path, file)| Ok((file_tree::clean_path(&path)?, file.into_bytes(&path)?)));
    let files = files
        .collect::<crate::error::Result<file_tree::Files>>()
        .map_err(|error| Kind::Failed.because(error.message))?;
    if target.extension().is_some_and(|extension| extension == "zip") {
        let zip = file_tree::to_zip(&plain(&exported["rootPath"]), &files)
            .map_err(|error| Kind::Failed.because(error.message))?;
        let mut draft = tempfile::NamedTempFile::new_in(beside).map_err(unwritable)?;
        draft.write_all(&zip).map_err(unwritable)?;
        draft.persist_noclobber(&target).map_err(|error| unwritable(error.error))?;
    } else {
        let draft = tempfile::tempdir_in(beside).map_err(unwritable)?;
        let root = draft.path().join("package");
        for (name, bytes) in files {
            let file = root.join(name);
            fs::create_dir_all(file.parent().unwrap_or(&root))
                .and_then(|()| fs::write(&file, bytes))
                .map_err(unwritable)?;
        }
        fs::rename(root, &target).map_err(unwritable)?;
    }
    list_of(&exported["warnings"]).iter().for_each(|warning| terminal::note(&one_line(&plain(warning))));
    call.show(&exported).await
}

fn list_of(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}
