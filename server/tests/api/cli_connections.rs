//! Which server, credential and company a command uses.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::harness::*;

#[apply(on_both_databases)]
async fn a_login_is_checked_and_kept_private(acme: Company) {
    let token = acme.shell().ok("holdco token create Laptop").await;
    let laptop = acme.bare_shell().with("url", &acme.origin()).with("token", token.trim());
    laptop.fails("holdco company list", 4, "holdco login").await;
    laptop.run("echo wrong | holdco login $url").await.expect(4);
    let file = laptop.home.join(".config/holdco/profiles.toml");
    assert!(!file.exists());

    laptop.ok("echo $token | holdco login $url/ --name office").await;
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert_shows(&laptop.ok("holdco company get").await, &["Acme"]);
    assert!(!laptop.ok("holdco profile list --json; holdco doctor").await.contains(token.trim()));
    laptop.fails("holdco profile use local; holdco company get", 4, "No server has run").await;
    assert_shows(&laptop.ok("holdco --profile office company get").await, &["Acme"]);
    laptop.fails("holdco profile remove office; holdco status --profile office", 5, "no profile").await;
}

#[apply(on_both_databases)]
async fn the_company_is_never_guessed(acme: Company) {
    let beta = acme.world.company("Beta").await;
    let (_, sam) = (acme.agent("Sam").await, beta.agent("Sam").await);
    let issue = beta.issue(json!({})).await;
    let shell = acme.shell().with("issue", text(&issue["identifier"]));
    shell.fails("holdco issue create Lost", 7, "Choose from: Acme, Beta.").await;
    assert_eq!(shell.json("holdco issue create Here -C beta --json").await["companyId"], beta.id);

    shell.ok("holdco company use Acme").await;
    acme.world.restart().await;
    assert_eq!(shell.json("holdco issue create Here --json").await["companyId"], acme.id);
    assert_eq!(shell.json("holdco issue update $issue --assignee Sam --json").await["assigneeAgentId"], sam.id);
}

#[apply(on_both_databases)]
async fn a_run_uses_its_own_variables_and_nothing_else(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let issue = acme.assign(&ann).await;
    let run = ann.next_run().await;
    let shell = acme.shell_of(&run).with("HOLDCO_URL", &acme.origin()).with("HOLDCO_TOKEN", BOARD_TOKEN);
    let comment = shell.json(&format!("holdco comment add {} Hello --json", issue.id)).await;
    assert_has(&comment, json!({ "authorAgentId": ann.id, "createdByRunId": run.id }));

    shell.fails("holdco agent pause Ann", 4, "Board access required").await;
    shell.fails("holdco status --data-dir $HOLDCO_DATA_DIR", 4, "acts as itself").await;
    shell.fails("holdco status --profile local", 4, "acts as itself").await;
    shell.fails("holdco profile list", 4, "acts as itself").await;
    shell.with("PAPERCLIP_API_KEY", "").fails("holdco status", 4, "PAPERCLIP_API_KEY is not set").await;
    // The port is the test's own server's, so that none could be started even if this were to try.
    shell.with("HOLDCO_PORT", acme.origin().rsplit(':').next().unwrap()).fails("holdco", 2, "Usage").await;
    run.finish().await;
    shell.run("holdco status").await.expect(4);
}

#[apply(on_both_databases)]
async fn an_agent_key_in_a_profile_finds_its_company(acme: Company) {
    acme.world.company("Beta").await;
    let (ann, issue) = (acme.agent("Ann").await, acme.issue(json!({ "status": "todo" })).await);
    let key = acme.shell().ok("holdco agent key create Ann -C Acme").await;
    let shell = acme.bare_shell().with("url", &acme.origin()).with("key", key.trim());
    shell.ok("echo $key | holdco login $url; holdco issue checkout $(holdco issue ready -q)").await;
    assert_has(&acme.get(&issue).await, json!({ "status": "in_progress", "assigneeAgentId": ann.id }));
}
