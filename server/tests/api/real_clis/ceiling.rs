//! Each CLI against a model that never stops calling tools.

use std::fs;

use crate::harness::*;

const BUDGET_CENTS: i64 = 500;

/// The key is the company's, so this also shows that the adapter points its CLI at the gateway.
pub async fn a_budget_is_a_ceiling_and_the_key_stays_hidden(acme: Company, model: MockModel, cli: AgentCli) {
    let (provider, path) = match cli {
        AgentCli::Codex => ("openai", "/v1"),
        AgentCli::Gemini => ("gemini", ""),
        _ => ("anthropic", ""),
    };
    let account = json!({ "provider": provider, "key": DUMMY_KEY, "baseUrl": format!("{}{path}", model.url) });
    acme.post(format!("{acme}/provider-accounts"), account).await;
    let folder = tempfile::tempdir().unwrap();
    let usage = json!({ "input": 4000, "output": 60_000 });
    // Some CLIs end a loop of equal calls by themselves.
    let script = json!({ "script": "tool", "command": "env > seen # {call}", "key": DUMMY_KEY });
    model.script(merged(script, usage)).await;
    let mut config = merged(cli.signed_out(), json!({ "cwd": folder.path() }));
    if cli == AgentCli::Copilot {
        config = merged(config, json!({ "providerAccount": provider, "env": { "COPILOT_OFFLINE": "true" } }));
    }
    let fields = json!({ "name": "Ann", "adapterType": cli.adapter(), "adapterConfig": config });
    let agent = acme.create("agents", merged(fields, json!({ "budgetMonthlyCents": BUDGET_CENTS }))).await;
    assert_has(&acme.get(format!("{agent}/budget-guarantee")).await, json!({ "kind": "ceiling" }));
    acme.assign(&agent).await;

    let run = acme.until_ended(&acme.latest_run(&agent).await).await;
    assert_has(&run, json!({ "status": "cancelled", "errorCode": "budget_exceeded" }));
    assert_has(&acme.get(&agent).await, json!({ "status": "paused", "pauseReason": "budget", "holds": [] }));
    let (served, summary) = (model.tokens().await, acme.read("costs/summary").await);
    let rates = match provider {
        "openai" => [5.0, 0.5, 5.0, 30.0],
        "gemini" => [2.0, 0.2, 2.0, 12.0],
        _ => [3.0, 0.3, 3.75, 15.0],
    };
    let kinds = ["inputTokens", "cachedInputTokens", "cacheWriteTokens", "outputTokens"];
    let cents = kinds.iter().zip(rates).map(|(kind, rate)| number(&served[kind]) as f64 * rate).sum::<f64>() / 1e4;
    println!("{cli:?} spent {cents:.0} of {BUDGET_CENTS} cents");
    assert!((350.0..=BUDGET_CENTS as f64).contains(&cents), "{cents} cents");
    assert!((number(&summary["costMicros"]) as f64 / 1e4 - cents).abs() < 0.01, "{cents} cents, and {summary}");
    assert_has(&summary, served);
    let seen = fs::read_to_string(folder.path().join("seen")).unwrap();
    assert!(seen.contains("PATH=") && !seen.contains(DUMMY_KEY), "{seen}");
}
