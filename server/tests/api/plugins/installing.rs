//! Installing, upgrading and removing plugins, and writing a new one.

use std::{os::unix::fs::symlink, path::Path};

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::TcpListener,
};

use super::*;

/// The package as npm publishes it, with install scripts that would leave a file in it.
fn tarball(folder: &Path) -> Vec<u8> {
    let described: Value = fs::read_to_string(folder.join("package.json")).unwrap().parse().unwrap();
    let scripts =
        json!({ "scripts": { "preinstall": "touch ran", "postinstall": "touch ran", "prepare": "touch ran" } });
    fs::write(folder.join("package.json"), merged(described, scripts).to_string()).unwrap();
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    archive.append_dir_all("package", folder).unwrap();
    archive.into_inner().unwrap().finish().unwrap()
}

/// A registry on loopback that has version 1.0.0 of the fixture. Returns its URL.
async fn registry(tarball: Vec<u8>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let release = json!({ "name": "@test/fixture", "version": "1.0.0", "hasInstallScript": true, "dist": { "tarball": format!("{url}/fixture.tgz") } });
    let listing =
        json!({ "name": "@test/fixture", "dist-tags": { "latest": "1.0.0" }, "versions": { "1.0.0": release } });
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (mut stream, mut head) = (BufReader::new(stream), String::new());
            while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).await.is_ok_and(|length| length > 0) {}
            let (status, body) = match head.split(' ').nth(1).unwrap_or_default().to_lowercase().as_str() {
                "/fixture.tgz" => ("200 OK", tarball.clone()),
                "/@test%2ffixture" => ("200 OK", listing.to_string().into_bytes()),
                _ => ("404 Not Found", b"{}".to_vec()),
            };
            let head = format!("HTTP/1.1 {status}\r\ncontent-length: {}\r\nconnection: close\r\n\r\n", body.len());
            stream.write_all(&[head.as_bytes(), &body].concat()).await.ok();
        }
    });
    url
}

fn plugin_files(world: &World) -> Vec<PathBuf> {
    let archives = world.data_dir().join("private/attachments").join(uuid::Uuid::nil().to_string());
    [world.data_dir().join("work/plugins"), archives].iter().flat_map(|folder| files_under(folder)).collect()
}

#[apply(on_sqlite)]
async fn a_package_installs_from_a_registry_or_a_tarball_and_none_of_its_scripts_runs(acme: Company) {
    let tarball = tarball(&write_package(&acme.world, LATEST, whole_manifest()));
    let (url, file) = (registry(tarball.clone()).await, acme.world.folder().join("fixture.tgz"));
    fs::write(&file, tarball).unwrap();
    let home = acme.world.folder().display().to_string();
    let _server = acme.world.start_binary(&[("npm_config_registry", &url), ("HOME", &home)]).await;

    let install = async |name: &str| acme.try_post("/plugins/install", json!({ "packageName": name })).await;
    assert_mentions(&install("@test/absent").await.expect(422)["error"], "404");
    assert_mentions(&install("git+ssh://host/repository").await.expect(400)["error"], "packageName");
    let plugin = Fixture::accept(&acme, &install("@test/fixture").await.expect(201)).await.enable_for(&acme).await;
    assert!(!plugin_files(&acme.world).iter().any(|file| file.ends_with("ran")));

    let upgraded = acme.post(format!("{plugin}/upgrade"), json!({ "packageName": file, "isLocalPath": true })).await;
    assert_has(&upgraded, json!({ "status": "ready", "isLocalPath": true }));
    plugin.data("echo", json!({})).await;
    assert!(!plugin_files(&acme.world).iter().any(|file| file.ends_with("ran")));
}

#[apply(on_both_databases)]
async fn nothing_runs_until_accepted_and_an_upgrade_that_wants_more_asks_again(acme: Company) {
    let write = |version: &str, capabilities: Value| {
        write_package(&acme.world, LATEST, json!({ "version": version, "capabilities": capabilities }))
    };
    let installed = try_install(&acme, &write("1.0.0", json!(["goals.read"]))).await.expect(201);
    let request = json!({ "capabilities": [{ "name": "goals.read", "description": "Read goals", "isNew": true }] });
    assert_has(&installed, json!({ "status": "installed", "capabilities": [], "request": request }));
    let plugin = Fixture { company: acme.clone(), key: KEY.to_owned() };
    assert_eq!(acme.try_post(plugin.here("enable"), json!({})).await.expect(409)["code"], "plugin_not_accepted");
    assert_eq!(
        acme.try_post(format!("{plugin}/accept"), json!({ "digest": "other" })).await.expect(409)["code"],
        "stale_request"
    );
    assert_eq!(try_install(&acme, &write("1.0.0", json!([]))).await.expect(409)["code"], "already_installed");
    Fixture::accept(&acme, &installed).await.until_health(json!({ "status": "ready", "worker": "stopped" })).await;
    plugin.enable_for(&acme).await;

    let list_issues = async || plugin.sdk("issues.list", json!([{ "companyId": acme.id }])).await;
    write("2.0.0", json!(["goals.read", "issues.read"]));
    let pending = acme.act(&plugin, "upgrade").await;
    let request = json!({ "version": "2.0.0", "capabilities": [{ "isNew": false }, { "isNew": true }] });
    assert_has(&pending, json!({ "status": "upgrade_pending", "version": "1.0.0", "request": request }));
    assert_has(&list_issues().await, json!({ "code": -32001 }));
    assert_has(&acme.delete(format!("{plugin}/upgrade")).await, json!({ "status": "ready", "request": null }));
    Fixture::accept(&acme, &acme.act(&plugin, "upgrade").await).await;
    assert_has(&list_issues().await, json!({ "result": [] }));

    write("3.0.0", json!(["goals.read"]));
    assert_has(&acme.act(&plugin, "upgrade").await, json!({ "status": "ready", "version": "3.0.0" }));
    assert_has(&list_issues().await, json!({ "code": -32001 }));
    let versions = json!([{ "details": { "version": "3.0.0" } }, { "details": { "version": "2.0.0" } }]);
    assert_has(&acme.read("activity?action=plugin.upgraded").await, versions);

    let pid = plugin.data("echo", json!({})).await["pid"].to_string();
    acme.delete(&plugin).await;
    eventually("its files to go", async || {
        Some(plugin_files(&acme.world)).filter(|files| !files.is_empty()).map_or(Ok(()), Err)
    })
    .await;
    assert!(!is_alive(&pid));
    assert_eq!(acme.read("plugins").await, json!([]));
}

#[apply(on_both_databases)]
async fn a_company_goes_with_what_a_plugin_kept_for_it(acme: Company) {
    let (ours, rival) = (Fixture::start(&acme, FIRST, whole_manifest()).await, acme.world.company("Rival").await);
    let (theirs, issue) = (ours.enable_for(&rival).await, rival.issue(json!({})).await);
    let key = json!({ "scopeKind": "issue", "scopeId": issue.id, "stateKey": "note" });
    theirs.result("state.set", json!([key, "It has a-pasted-secret."])).await;
    rival.post(format!("{rival}/audit/erasures"), json!({ "text": "a-pasted-secret" })).await;
    assert_eq!(theirs.result("state.get", json!([key])).await, "It has [erased].");

    rival.delete(&rival).await;
    assert_eq!(ours.result("state.get", json!([key])).await, json!(null));
    ours.until_health(json!({ "healthy": true, "companies": [{ "companyId": acme.id }] })).await;
}

#[apply(on_sqlite)]
async fn a_faulty_package_is_refused_with_the_cause_and_what_is_beyond_the_core_is_named(acme: Company) {
    let world = &acme.world;
    let job = |schedule: &str| json!([{ "jobKey": "a", "displayName": "A", "schedule": schedule }]);
    let own_file = format!("file://{}", world.folder().join(KEY).join("package.json").display());
    for (manifest, cause) in [
        (json!({ "apiVersion": 2 }), "apiVersion"),
        (json!({ "id": "Upper" }), "id"),
        (json!({ "displayName": null }), "displayName"),
        (json!({ "entrypoints": { "worker": "../worker.js" } }), "entrypoints.worker"),
        (json!({ "entrypoints": { "worker": "dist/unbuilt.js" } }), "build it first"),
        (json!({ "jobs": job("0 0 * * *") }), "jobs.schedule"),
        (json!({ "jobs": job("often"), "capabilities": ["jobs.schedule"] }), "often"),
        (json!({ "instanceConfigSchema": { "$ref": own_file } }), "instanceConfigSchema"),
    ] {
        assert_mentions(&try_install(&acme, &write_package(world, LATEST, manifest)).await.expect(422)["error"], cause);
    }
    assert_mentions(&try_install(&acme, world.folder()).await.expect(422)["error"], "no package.json");
    try_install(&acme, &world.folder().join("absent")).await.expect(400);

    // A manifest is code, so it is read in the sandbox.
    let (folder, key) = (write_package(world, LATEST, json!({})), world.data_dir().join("private/master.key"));
    fs::write(folder.join("manifest.mjs"), format!("(await import('node:fs')).readFileSync({key:?});")).unwrap();
    assert_mentions(&try_install(&acme, &folder).await.expect(422)["error"], "EACCES");
    assert_eq!((acme.get("/plugins").await, plugin_files(world)), (json!([]), Vec::new()));

    let slot = json!({ "type": "appShellOverlay", "id": "over", "displayName": "Over", "exportName": "Over" });
    let beyond = json!({ "capabilities": ["database.namespace.read"], "apiRoutes": [{}], "ui": { "slots": [slot] } });
    symlink(key, folder.join("dist/ui/key.js")).unwrap();
    let plugin = Fixture::start(&acme, LATEST, beyond).await;
    let warnings = acme.get(&plugin).await["warnings"].take();
    for (warning, part) in
        items(&warnings).iter().zip(["database.namespace.read", "apiRoutes", "appShellOverlay", "key.js"])
    {
        assert_mentions(warning, part);
    }
    assert_eq!(items(&warnings).len(), 4);
    assert_has(&plugin.sdk("db.query", json!(["SELECT 1"])).await, json!({ "code": -32601 }));
    acme.try_get(plugin.here("ui?file=key.js")).await.expect(404);
}

#[apply(on_sqlite)]
async fn the_cli_writes_a_python_plugin_that_works_with_no_node(acme: Company) {
    let (shell, programs) = (acme.shell(), acme.world.folder().join("programs"));
    shell
        .ok(&format!(
            "mkdir {programs:?} && ln -s $(python3 -c 'import sys; print(sys.executable)') {programs:?}/python3"
        ))
        .await;
    let _server = acme.world.start_binary(&[("PATH", programs.to_str().unwrap())]).await;

    shell.ok("holdco plugin new issue-count --template python").await;
    shell.fails("holdco plugin new issue-count", 6, "not empty").await;
    // As an editor on Windows saves it.
    shell.ok(r"sed -i 's/$/\r/; 1s/^/\xef\xbb\xbf/' issue-count/manifest.json").await;
    let asked = shell.run("holdco plugin install ./issue-count").await.expect(0);
    assert_shows(&asked.stderr, &["Store data of its own (plugin.state.write)", "holdco plugin accept issue-count"]);
    shell
        .ok(r#"holdco plugin accept issue-count && holdco plugin enable issue-count --config '{"label": "Fresh"}'"#)
        .await;

    let plugin = Fixture { company: acme.clone(), key: "issue-count".to_owned() };
    acme.issue(json!({})).await;
    eventually("the count", async || {
        let tally = plugin.data("tally", json!({})).await;
        if tally == json!({ "label": "Fresh", "count": 1 }) { Ok(()) } else { Err(tally) }
    })
    .await;
    assert_shows(&shell.ok("holdco plugin health issue-count").await, &["running", "Acme"]);
    assert_shows(&shell.ok("holdco plugin logs issue-count").await, &["Version 0.1.0 has started."]);

    shell.ok("holdco plugin new typed && ! grep -r __PLUGIN_ typed && grep -q '\"typed\"' typed/src/manifest.ts").await;
    let unbuilt = write_package(&acme.world, LATEST, json!({}));
    assert_mentions(&try_install(&acme, &unbuilt).await.expect(422)["error"], "`node` cannot be run");
}
