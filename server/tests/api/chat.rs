//! Chat: a private talk that keeps to the same limits as any other run.

use crate::{
    handover::{assert_lacks, prompt},
    harness::*,
};

async fn start(acme: &Company, person: &Client, agent: &Record, body: &str) -> Record {
    acme.create_as(person, "chats", json!({ "agentId": agent.id, "body": body })).await
}

async fn say(caller: &Client, chat: &Record, body: &str) {
    caller.post(format!("{chat}/messages"), json!({ "body": body })).await;
}

/// Oldest first.
async fn bodies(reader: &Client, chat: &Record) -> Value {
    items(&reader.get(format!("{chat}/messages")).await).iter().rev().map(|message| message["body"].clone()).collect()
}

#[apply(on_both_databases)]
async fn a_chat_has_one_run_at_a_time_and_loses_no_message(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "runtimeConfig": { "heartbeat": { "maxConcurrentRuns": 3 } } })).await;
    let chat = start(&acme, &acme, &ann, "How is the site?\nBe brief.").await;
    let first = ann.next_run().await;
    assert_mentions(&prompt(&first).await, "## New message from the person\n> How is the site?\n> Be brief.");
    first.shell("echo Nearly done.");
    acme.until(format!("{first}/events"), json!([{ "payload": { "chunk": "Nearly done.\n" } }])).await;
    say(&acme, &chat, "And the shop?").await;
    say(&acme, &chat, "And the blog?").await;
    let waiting = json!({ "title": "How is the site?", "liveRunId": first.id, "waitingFor": { "kind": "chat_busy" } });
    assert_has(&acme.get(&chat).await, waiting);
    let aside = acme.wake(&ann).await;
    assert_eq!(ann.next_run().await.id, aside.id);
    first.exit(0).await;

    let second = ann.next_run().await;
    let told = prompt(&second).await;
    for part in ["Earlier reply of yours\n> Nearly done.", "New message from the person\n> And the shop?", "the blog?"]
    {
        assert_mentions(&told, part);
    }
    say(&second, &chat, "Both are late.").await;
    second.shell("echo Some log line");
    second.exit(0).await;
    let talk = ["How is the site?\nBe brief.", "And the shop?", "And the blog?", "Nearly done.", "Both are late."];
    assert_eq!(bodies(&acme, &chat).await, json!(talk));
    assert_has(&acme.get(&chat).await, json!({ "liveRunId": null, "waitingFor": null, "error": null }));
}

#[apply(on_both_databases)]
async fn a_chat_is_hidden_from_the_board_and_from_the_agents_other_runs(acme: Company) {
    let (ann, pat) = (acme.puppet("Ann").await, acme.person("Pat", "member").await);
    let chat = start(&acme, &pat, &ann, "My salary").await;
    let run = ann.next_run().await;
    assert_eq!(bodies(&run, &chat).await, json!(["My salary"]));
    pat.patch(&chat, json!({ "title": "About my salary" })).await;
    run.shell("echo Your salary; echo salary >&2; exit 1");
    pat.until_ended(&run).await;
    assert_mentions(&pat.get(&chat).await["error"], "will not be retried");
    assert_mentions(&pat.get(&run).await["stdoutExcerpt"], "salary");

    for outsider in [&*acme, &acme.key(&ann).await] {
        outsider.try_get(&chat).await.expect(404);
        outsider.try_get(format!("{chat}/messages")).await.expect(404);
        outsider.try_post(format!("{chat}/messages"), json!({ "body": "Hello" })).await.expect(404);
        outsider.try_get(format!("{run}/events")).await.expect(403);
        outsider.try_get(format!("{run}/log")).await.expect(403);
        assert_lacks(&outsider.get(&run).await.to_string().into(), "salary");
    }
    for list in ["chats", "activity", "heartbeat-runs", "attention"] {
        assert_lacks(&acme.read(list).await.to_string().into(), "salary");
    }
    assert_eq!(each(&pat.get(format!("{acme}/chats")).await, "id"), json!([chat.id]));

    acme.patch(&ann, json!({ "privateToUserIds": [pat.id] })).await;
    acme.try_post(format!("{acme}/chats"), json!({ "agentId": ann.id, "body": "Hello" })).await.expect(403);
}

#[apply(on_both_databases)]
async fn a_budget_stops_a_reply_and_it_goes_on_when_raised(acme: Company) {
    let ann = acme.puppet_with("Ann", json!({ "budgetMonthlyCents": 100 })).await;
    let chat = start(&acme, &acme, &ann, "Think hard.").await;
    let stopped = ann.next_run().await;
    acme.spend(&ann, 100, json!({})).await;
    assert_has(&stopped.ended().await, json!({ "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&chat).await, json!({ "liveRunId": null, "waitingFor": { "kind": "budget" } }));

    acme.patch(format!("{ann}/budgets"), json!({ "budgetMonthlyCents": 500 })).await;
    let resumed = ann.next_run().await;
    assert_mentions(&prompt(&resumed).await, "New message from the person\n> Think hard.");
    resumed.exit(0).await;
    assert_mentions(&acme.get(&chat).await["error"], "no reply");
}

#[apply(on_both_databases)]
async fn issues_made_from_a_rough_sentence_are_linked_to_the_chat(acme: Company) {
    let ann = acme.puppet("Ann").await;
    let chat =
        acme.create("chats", json!({ "agentId": ann.id, "body": "login broken on phones", "makeIssues": true })).await;
    let run = ann.next_run().await;
    assert_mentions(&prompt(&run).await, "Create issues from this chat");
    let issue = acme.create_as(&run, "issues", json!({ "title": "Fix sign-in on small screens" })).await;
    assert_has(&issue, json!({ "originKind": "chat", "originId": chat.id }));
    let messages = format!("{chat}/messages");
    assert_has(
        &acme.get(&messages).await,
        json!([{ "authorType": "system", "issueId": issue.id }, { "makeIssues": true }]),
    );

    acme.try_post(&messages, json!({})).await.expect(400);
    acme.post(&messages, json!({ "makeIssues": true })).await;
    acme.delete(&chat).await;
    acme.until_runs(&ann, &["cancelled", "cancelled"]).await;
    acme.try_get(&chat).await.expect(404);
    acme.get(&issue).await;
}

#[apply(with_agent_clis)]
async fn claude_code_resumes_the_conversation_of_each_chat(acme: Company, model: MockModel) {
    model.script(json!({ "script": "text" })).await;
    let claude = acme.create("agents", model.claude_code("Claude")).await;
    let replied = async || acme.until_ended(&acme.latest_run(&claude).await).await;
    let chat = start(&acme, &acme, &claude, "The shed is red.").await;
    replied().await;
    start(&acme, &acme, &claude, "The door is blue.").await;
    replied().await;
    say(&acme, &chat, "Which colour?").await;
    replied().await;

    let reply = "Hello from the mock.";
    assert_eq!(bodies(&acme, &chat).await, json!(["The shed is red.", reply, "Which colour?", reply]));
    let resumed = model.requests().pop().unwrap()["messages"].take();
    assert_mentions(&only(&resumed, json!({ "role": "assistant" })), reply);
    assert_mentions(&resumed, "The shed is red.");
    assert_lacks(&resumed.to_string().into(), "The door is blue.");
    assert_has(&acme.read("costs/summary").await, model.tokens().await);
}

#[apply(on_both_databases)]
async fn the_command_line_prints_each_reply(acme: Company) {
    let parrot = acme.script("Parrot", "grep -A1 'New message' | tail -1 | tr -d '>'", json!({})).await;
    let shell = acme.shell();
    assert_eq!(shell.ok("holdco chat start parrot Hello").await.trim(), "Hello");
    assert_eq!(shell.ok("holdco chat send hello Goodbye").await.trim(), "Goodbye");
    assert_shows(&shell.ok("holdco chat list; holdco chat show Hello").await, &["Parrot", "Goodbye"]);

    acme.patch(&parrot, json!({ "adapterConfig": { "args": ["-c", "exit 3"] } })).await;
    shell.fails("holdco chat send Hello Again", 1, "will not be retried").await;
}
