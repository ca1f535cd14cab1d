//! Destinations, and what reaches them.

use std::{process::Command, time::Duration};

use crate::harness::{receivers::*, *};

const MARKUP: &str = "<!channel> <@123> @everyone **bold** [pay](https://example.com) & =?utf-8?b?aGk=?=";

async fn destination(acme: &Company, url: &str, more: Value) -> Record {
    acme.create("destinations", merged(json!({ "name": "Ops", "url": url, "events": ["issue.created"] }), more)).await
}

async fn ask_board(acme: &Company, title: &str) -> Record {
    acme.create("approvals", json!({ "type": "request_board_approval", "payload": { "title": title } })).await
}

fn titles(received: &[Received]) -> Vec<String> {
    received.iter().map(|request| text(&request.json()["data"]["title"]).to_owned()).collect()
}

/// Python's standard library is the second opinion on signatures and mail.
fn python(script: &str, arguments: &[&str]) -> String {
    let output = Command::new("python3").args(["-c", script]).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn is_signed_with(request: &Received, secret: &Value) -> bool {
    let script = "import base64, hmac, sys
key = base64.b64decode(sys.argv[1].removeprefix('whsec_'))
print('v1,' + base64.b64encode(hmac.digest(key, '.'.join(sys.argv[2:]).encode(), 'sha256')).decode())";
    let (id, time) = (&request.headers["webhook-id"], &request.headers["webhook-timestamp"]);
    let expected = python(script, &[text(secret), id, time, &request.body]);
    request.headers["webhook-signature"].split(' ').any(|signature| signature == expected)
}

async fn until_failures(acme: &Company, ops: &Record, failures: i64) -> Value {
    eventually("an attempt to fail", async || {
        let seen = acme.get(ops).await;
        if number(&seen["failures"]) >= failures { Ok(seen) } else { Err(seen) }
    })
    .await
}

#[apply(on_both_databases)]
async fn a_receiver_that_is_down_during_a_restart_gets_every_event_in_order(acme: Company) {
    let mut receiver = Receiver::down();
    acme.issue(json!({ "title": "Before" })).await;
    let ops = destination(&acme, &receiver.url, json!({})).await;
    let mut expected = Vec::new();
    for round in 0..12 {
        let issue = acme.issue(json!({ "title": format!("Work {round}") })).await;
        acme.comment(&issue, "Not chosen.").await;
        expected.push(format!("Issue created: {} Work {round}", text(&issue["identifier"])));
        if round == 5 {
            until_failures(&acme, &ops, 1).await;
            acme.world.restart().await;
        }
    }
    acme.world.advance(MINUTE).await;
    assert_mentions(&until_failures(&acme, &ops, 2).await["lastError"], "refused");

    acme.world.stop().await;
    receiver.come_up();
    acme.world.clock.advance(HOUR);
    acme.world.restart().await;
    assert_eq!(titles(&receiver.until_it_has(12).await), expected);
    let history = acme.until(format!("{ops}/deliveries"), vec![json!({ "status": "delivered" }); 12].into()).await;
    assert!(number(&history[11]["attempts"]) >= 3);
    assert_has(&acme.get(&ops).await, json!({ "status": "active", "failures": 0, "lastError": null }));

    acme.world.restart().await;
    acme.issue(json!({ "title": "Last" })).await;
    assert!(titles(&receiver.until_it_has(13).await)[12].ends_with("Last"));
}

#[apply(on_both_databases)]
async fn a_webhook_is_signed_and_a_replaced_secret_signs_for_a_day(acme: Company) {
    let receiver = Receiver::up();
    let ops = destination(&acme, &receiver.url, json!({ "password": "a-token" })).await;
    let issue = acme.issue(json!({ "title": "Größe", "description": "x".repeat(100_000) })).await;
    let first = receiver.until_it_has(1).await.remove(0);
    let row = only(&acme.activity().await, json!({ "action": "issue.created" }));
    let data = json!({ "companyId": acme.id, "activity": { "seq": row["seq"], "issueId": issue.id, "details": null } });
    assert_has(&first.json(), json!({ "type": "issue.created", "timestamp": row["createdAt"], "data": data }));
    assert_eq!(first.json()["data"]["url"], format!("{}/ACM{issue}", acme.origin()));
    assert_eq!(first.headers["webhook-id"], text(&row["id"]));
    assert_eq!(first.headers["authorization"], "Bearer a-token");
    let age = acme.world.clock.now().millis() / 1000 - first.headers["webhook-timestamp"].parse::<i64>().unwrap();
    assert!((0..300).contains(&age));

    let (old, new) = (&ops["signingSecret"], &acme.act(&ops, "rotate-secret").await["signingSecret"]);
    assert_has(&acme.act(&ops, "test").await, json!({ "status": "delivered", "event": "destination.tested" }));
    acme.world.advance(DAY).await;
    acme.act(&ops, "test").await;
    let signers = receiver
        .received()
        .iter()
        .map(|sent| (is_signed_with(sent, old), is_signed_with(sent, new)))
        .collect::<Vec<_>>();
    assert_eq!(signers, [(true, false), (true, true), (false, true)]);
}

#[apply(on_both_databases)]
async fn each_new_attention_item_is_sent_once_and_again_if_it_returns(acme: Company) {
    let receiver = Receiver::up();
    ask_board(&acme, "Old").await;
    destination(&acme, &receiver.url, json!({ "events": [] })).await;
    let approval = ask_board(&acme, "Buy a domain").await;
    let first = receiver.until_it_has(1).await[0].json();
    let data = json!({ "url": format!("{}/ACM{approval}", acme.origin()), "activity": { "details": { "item": { "kind": "approval" } } } });
    assert_has(&first, json!({ "type": "attention.raised", "data": data }));

    acme.world.restart().await;
    acme.post(format!("{approval}/request-revision"), json!({ "decisionNote": "Which one?" })).await;
    ask_board(&acme, "Rent a desk").await;
    receiver.until_it_has(2).await;
    acme.act(&approval, "resubmit").await;
    let expected = ["Buy a domain", "Rent a desk", "Buy a domain"].map(|title| format!("Needs you: Request: {title}"));
    assert_eq!(titles(&receiver.until_it_has(3).await), expected);
}

#[apply(on_both_databases)]
async fn a_destination_that_keeps_failing_is_shown_and_told_to_the_others(acme: Company) {
    let (broken, working) = (Receiver::up(), Receiver::up());
    broken.answer("500 Internal Server Error");
    let ops = destination(&acme, &broken.url, json!({ "attention": false })).await;
    destination(&acme, &working.url, json!({ "name": "Phone", "events": [] })).await;
    acme.issue(json!({})).await;
    for failures in 1..5 {
        until_failures(&acme, &ops, failures).await;
        acme.world.advance(5 * MINUTE).await;
    }
    let item = json!({ "kind": "destination_failing", "destinationId": ops.id, "cause": "The receiver answered 500 Internal Server Error." });
    acme.until(format!("{acme}/attention"), json!([item])).await;
    assert_eq!(titles(&working.until_it_has(1).await), ["Needs you: Notifications do not reach Ops"]);

    broken.answer("204 No Content");
    acme.act(&ops, "resume").await;
    acme.until(format!("{acme}/attention"), json!([])).await;
    let attempts = broken.until_it_has(6).await;
    assert!(attempts.iter().all(|attempt| attempt.headers["webhook-id"] == attempts[0].headers["webhook-id"]));
    let log = acme.read(&format!("activity?entityId={}", ops.id)).await;
    let actions = ["recovered", "resumed", "failed", "created"].map(|verb| format!("destination.{verb}"));
    assert_eq!(each(&log, "action"), json!(actions));
}

#[apply(on_both_databases)]
async fn the_receiver_can_ask_for_a_wait_or_an_end(acme: Company) {
    let receiver = Receiver::up();
    receiver.answer("429 Too Many Requests\r\nretry-after: 1800");
    let ops = destination(&acme, &receiver.url, json!({ "attention": false })).await;
    acme.issue(json!({})).await;
    let waiting = until_failures(&acme, &ops, 1).await;
    let time = |field: &str| serde_json::from_value::<holdco_entities::Timestamp>(waiting[field].clone()).unwrap();
    assert_eq!(time("nextAttemptAt"), time("failingSince") + 30 * MINUTE);

    receiver.answer("410 Gone");
    acme.world.advance(HOUR).await;
    acme.until(&ops, json!({ "status": "gone", "nextAttemptAt": null })).await;
    assert_has(&acme.read("attention").await, json!([{ "kind": "destination_failing" }]));
    acme.world.advance(DAY).await;
    let moved = Receiver::up();
    assert_has(&acme.patch(&ops, json!({ "url": moved.url })).await, json!({ "status": "active" }));
    moved.until_it_has(1).await;
    assert_eq!(receiver.received().len(), 2);
}

#[apply(on_both_databases)]
async fn the_board_can_skip_one_message_or_all_and_a_pause_loses_none(acme: Company) {
    let receiver = Receiver::up();
    receiver.answer("400 Bad Request\r\nretry-after: 1800");
    let ops = destination(&acme, &receiver.url, json!({})).await;
    acme.try_post(format!("{ops}/skip"), json!({})).await.expect(409);
    acme.issue(json!({ "title": "Refused" })).await;
    until_failures(&acme, &ops, 1).await;
    acme.act(&ops, "pause").await;
    acme.issue(json!({ "title": "Kept" })).await;
    receiver.answer("200 OK");
    acme.act(&ops, "skip").await;
    acme.act(&ops, "resume").await;
    acme.until(format!("{ops}/deliveries"), json!([{ "status": "delivered" }, { "status": "skipped" }])).await;

    acme.act(&ops, "pause").await;
    acme.issue(json!({ "title": "Dropped" })).await;
    acme.world.advance(Duration::ZERO).await;
    acme.post(format!("{ops}/skip"), json!({ "all": true })).await;
    acme.act(&ops, "resume").await;
    acme.issue(json!({ "title": "Later" })).await;
    let expected = ["ACM-1 Refused", "ACM-2 Kept", "ACM-4 Later"].map(|issue| format!("Issue created: {issue}"));
    assert_eq!(titles(&receiver.until_it_has(3).await), expected);
}

#[apply(on_both_databases)]
async fn an_event_is_found_behind_a_long_stretch_of_others_and_the_history_is_bounded(acme: Company) {
    let receiver = Receiver::up();
    let ops = destination(&acme, &receiver.url, json!({})).await;
    for _ in 0..203 {
        acme.act(&ops, "test").await;
    }
    acme.world.execute_sql("UPDATE activity_heads SET seq = seq + 2500").await;
    acme.issue(json!({})).await;
    receiver.until_it_has(204).await;
    acme.until(format!("{ops}/deliveries?limit=1"), json!([{ "event": "issue.created" }])).await;
    assert_eq!(items(&acme.get_all(format!("{ops}/deliveries")).await).len(), 200);
    acme.delete(&ops).await;
    acme.try_get(format!("{ops}/deliveries")).await.expect(404);
}

#[apply(on_both_databases)]
async fn a_redirect_is_not_followed(acme: Company) {
    let (receiver, elsewhere) = (Receiver::up(), Receiver::up());
    receiver.answer(&format!("307 Temporary Redirect\r\nlocation: {}", elsewhere.url));
    let ops = destination(&acme, &receiver.url, json!({})).await;
    let delivery = acme.act(&ops, "test").await;
    assert_eq!(delivery["status"], "failed");
    assert_mentions(&delivery["error"], "Redirects are not followed");
    assert!(elsewhere.received().is_empty());
}

#[apply(on_both_databases)]
async fn text_stays_text_in_slack_discord_and_ntfy(acme: Company) {
    let [slack, discord, ntfy] = [(); 3].map(|()| Receiver::up());
    for (kind, receiver) in [("slack", &slack), ("discord", &discord), ("ntfy", &ntfy)] {
        let fields = json!({ "name": kind, "kind": kind, "events": ["issue.comment_added"] });
        let made = destination(&acme, &format!("{}/alerts", receiver.url), fields).await;
        assert_eq!(made["signingSecret"], Value::Null);
    }
    let issue = acme.issue(json!({ "title": "<!here>\r\nX-Email: *a*" })).await;
    acme.key(&acme.agent("Ann").await).await.comment(&issue, MARKUP).await;
    let link = format!("{}/ACM{issue}", acme.origin());
    let title = "Acme: Issue comment added: ACM-1 <!here> X-Email: *a*";

    let elements = json!([
        { "type": "text", "text": title },
        { "type": "text", "text": format!("\nBy Ann.\n{MARKUP}\n") },
        { "type": "link", "url": link },
    ]);
    let blocks = json!([{ "type": "rich_text", "elements": [{ "elements": elements }] }]);
    let fallback = "Acme: Issue comment added: ACM-1 &lt;!here&gt; X-Email: *a*";
    assert_has(&slack.until_it_has(1).await[0].json(), json!({ "text": fallback, "mrkdwn": false, "blocks": blocks }));

    let sent = discord.until_it_has(1).await.remove(0);
    assert_eq!(sent.path, "/alerts?wait=true");
    assert_has(&sent.json(), json!({ "allowed_mentions": { "parse": [] } }));
    for part in [
        r"\<\!here\> X\-Email\: \*a\***",
        r"\<\@123\> \@everyone \*\*bold\*\* \[pay\]\(https\:\/\/",
        &format!("\n<{link}>"),
    ] {
        assert_mentions(&sent.json()["content"], part);
    }

    let sent = ntfy.until_it_has(1).await.remove(0);
    assert_eq!(sent.path, "/");
    assert_eq!(
        sent.json(),
        json!({ "topic": "alerts", "title": title, "message": format!("By Ann.\n{MARKUP}"), "click": link })
    );
}

#[apply(on_both_databases)]
async fn mail_arrives_as_plain_text_with_no_header_from_its_content(acme: Company) {
    let server = MailServer::start().await;
    let fields = json!({
        "kind": "email", "username": "ann", "password": "hunter2", "events": ["issue.comment_added"],
        "mailFrom": "Holdco <holdco@example.com>", "mailTo": ["board@example.com", " ops@example.com "],
    });
    let ops = destination(&acme, &server.url, fields).await;
    let issue = acme.issue(json!({ "title": "Größe\r\nBcc: other@example.com =?utf-8?b?aGk=?=" })).await;
    acme.comment(&issue, "<b>One</b>\n.\nRCPT TO:<other@example.com>").await;
    let mail = server.until_it_has(1).await.remove(0);
    let envelope =
        ["MAIL FROM:<holdco@example.com>", "RCPT TO:<board@example.com>", "RCPT TO:<ops@example.com>", "DATA"];
    assert_eq!(mail.commands[1], "AUTH PLAIN AGFubgBodW50ZXIy");
    assert_eq!(mail.commands[2..], envelope);

    let script = "import email, email.policy, json, sys
mail = email.message_from_string(sys.argv[1], policy=email.policy.default)
print(json.dumps({**mail, 'type': mail.get_content_type(), 'body': mail.get_content()}))";
    let read: Value = serde_json::from_str(&python(script, &[&mail.message])).unwrap();
    let subject = "Acme: Issue comment added: ACM-1 Größe Bcc: other@example.com =?utf-8?b?aGk=?=";
    assert_eq!(text(&read["Subject"]).replace('\u{2060}', ""), subject);
    assert_eq!(read.get("Bcc"), None);
    assert_has(&read, json!({ "type": "text/plain", "Auto-Submitted": "auto-generated" }));
    assert_mentions(&read["body"], "<b>One</b>\n.\nRCPT TO:<other@example.com>");
    assert_mentions(&read["body"], &format!("{}/ACM{issue}", acme.origin()));

    acme.patch(&ops, json!({ "url": format!("{}?tls=required", server.url) })).await;
    assert_mentions(&acme.act(&ops, "test").await["error"], "STARTTLS is not supported");
}

#[apply(on_both_databases)]
async fn urls_and_passwords_are_in_no_reply_log_or_file(acme: Company) {
    let mut binary = acme.world.start_binary(&[]).await;
    let (down, refusing) = (Receiver::down(), Receiver::up());
    refusing.answer("404 Not Found");
    let ops = destination(&acme, &format!("{}/s3cret-path", down.url), json!({ "password": "s3cret-token" })).await;
    acme.issue(json!({})).await;
    let mut shown = vec![until_failures(&acme, &ops, 1).await];
    shown.push(acme.patch(&ops, json!({ "url": format!("{}/s3cret-path", refusing.url) })).await);
    shown.push(acme.act(&ops, "test").await);
    assert!(!refusing.received()[0].headers.contains_key("authorization"), "a password went to a new URL");
    shown.push(acme.try_patch(&ops, json!({ "url": "ftp://localhost/s3cret-path" })).await.expect(400));
    shown.extend([acme.read("destinations").await, acme.get(format!("{ops}/deliveries")).await, acme.activity().await]);
    binary.terminate().await;

    let mut places = vec![json!(shown).to_string(), binary.output()];
    for file in walkdir::WalkDir::new(acme.world.data_dir()).into_iter().map(Result::unwrap) {
        places.extend(std::fs::read(file.path()).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
    }
    for secret in ["s3cret", text(&ops["signingSecret"])] {
        assert_eq!(places.iter().position(|place| place.contains(secret)), None, "{secret}");
    }
}

#[apply(on_both_databases)]
async fn a_bad_destination_is_refused_by_field(acme: Company) {
    let (receiver, server) = (Receiver::up(), MailServer::start().await);
    let hook = json!({ "name": "Ops", "url": receiver.url });
    let mail = json!({ "kind": "email", "url": server.url, "mailFrom": "a@example.com", "mailTo": ["b@example.com"] });
    let mail = merged(hook.clone(), mail);
    for (base, more, field) in [
        (&json!({ "name": "Ops" }), json!({}), "url"),
        (&hook, json!({ "url": "hooks" }), "url"),
        (&hook, json!({ "kind": "ntfy" }), "url"),
        (&hook, json!({ "kind": "pager" }), "kind"),
        (&hook, json!({ "events": ["user.created"] }), "events"),
        (&hook, json!({ "attention": false }), "events"),
        (&hook, json!({ "password": "two\nlines" }), "password"),
        (&hook, json!({ "mailTo": ["b@example.com"] }), "mailTo"),
        (&mail, json!({ "url": receiver.url }), "url"),
        (&mail, json!({ "password": "alone" }), "username"),
        (&mail, json!({ "mailFrom": null }), "mailFrom"),
        (&mail, json!({ "mailTo": [] }), "mailTo"),
        (&mail, json!({ "mailTo": ["b@example.com, c@example.com"] }), "mailTo"),
        (&mail, json!({ "mailTo": ["b@example.com\r\nBcc: c@example.com"] }), "mailTo"),
    ] {
        let refusal =
            acme.try_post(format!("{acme}/destinations"), merged(base.clone(), more.clone())).await.expect(400);
        assert_eq!(refusal["details"][0]["path"][0], field, "{more}");
    }
    let ops = acme.create("destinations", hook.clone()).await;
    acme.try_post(format!("{acme}/destinations"), hook).await.expect(409);
    acme.try_patch(&ops, json!({ "kind": "slack" })).await.expect(400);
    acme.patch(&ops, acme.get(&ops).await).await;
}

#[apply(on_both_databases)]
async fn only_admins_and_owners_see_or_set_destinations(acme: Company) {
    let receiver = Receiver::up();
    let (admin, member) = (acme.person("Ada", "admin").await, acme.person("Max", "member").await);
    let fields = json!({ "name": "Ops", "url": receiver.url });
    member.try_post(format!("{acme}/destinations"), fields.clone()).await.expect(403);
    let ops = acme.create_as(&admin, "destinations", fields).await;
    member.try_get(&ops).await.expect(403);
    member.try_patch(&ops, json!({ "url": receiver.url })).await.expect(403);
    acme.key(&acme.agent("Ann").await).await.try_get(&ops).await.expect(403);
}

#[apply(on_both_databases)]
async fn a_refused_certificate_does_not_give_the_host_name_away(acme: Company) {
    let script = r#"openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ca.key -out ca.pem -subj /CN=ca
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout server.key -out server.pem -subj /CN=other \
            -CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:other.example -addext basicConstraints=CA:FALSE
        exec openssl s_server -accept 127.0.0.1:0 -cert server.pem -key server.key -www"#;
    let shell = acme.bare_shell();
    let server = shell.start(script);
    let printed = server.until_printed("ACCEPT 127.0.0.1:").await;
    let port = printed.trim().rsplit(':').next().unwrap();
    let mut binary = acme.world.start_binary(&[("SSL_CERT_FILE", shell.home.join("ca.pem").to_str().unwrap())]).await;
    let mail = json!({ "name": "Mail", "kind": "email", "mailFrom": "a@example.com", "mailTo": ["b@example.com"] });
    for (scheme, more) in [("https", json!({})), ("smtps", mail)] {
        let made = destination(&acme, &format!("{scheme}://localhost:{port}"), more).await;
        assert_mentions(&acme.act(&made, "test").await["error"], r#"not valid for name "***""#);
    }
    binary.terminate().await;
    assert!(!binary.output().contains("localhost"), "{}", binary.output());
}

#[apply(on_both_databases)]
async fn the_command_line_sets_a_destination_up_and_an_assistant_can_test_it(acme: Company) {
    let receiver = Receiver::up();
    let shell = acme.shell().with("url", &receiver.url);
    let create = "echo $url | holdco destination create Ops --kind webhook --events issue.created,issue.held --json";
    let ops = shell.json(create).await;
    assert_has(&ops, json!({ "attention": true, "events": ["issue.created", "issue.held"] }));
    shell.ok("echo hunter2 | holdco destination set-password ops --username ann; holdco destination test ops").await;
    let sent = receiver.received().remove(0);
    assert!(is_signed_with(&sent, &ops["signingSecret"]));
    assert_eq!(sent.headers["authorization"], "Basic YW5uOmh1bnRlcjI=");

    receiver.answer("404 Not Found");
    shell.fails("holdco destination test ops", 1, "404 Not Found").await;
    assert_shows(&shell.ok("holdco destination history ops").await, &["delivered", "failed", "A test from Holdco"]);
    assert_shows(&shell.ok("holdco destination pause ops; holdco destination list").await, &["paused"]);
    assert_shows(&shell.ok("holdco destination events").await, &["\nissue.created\n"]);

    let calls = json!([["test_destination", { "destinationId": "ops" }]]);
    let seen = crate::mcp::converse(&acme, "stdio holdco", BOARD_TOKEN, calls).await;
    assert_mentions(&seen["results"][0]["content"][0]["text"], "404 Not Found");
}
