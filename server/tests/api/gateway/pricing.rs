//! The dearer ways to call a model: each is within the call's bound, and is booked at its own rate.

use holdco::{
    domain::gateway::{bound::Bound, calls::Ending, endpoint::Endpoint, meter::Meter, request::Request},
    settings::{Options, Settings},
};
use holdco_entities::ModelProvider::{self, Anthropic, Gemini, Openai};

use super::*;

fn settings(file: &str) -> Settings {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("holdco.toml"), file).unwrap();
    Settings::resolve(Options { data_dir: Some(folder.path().into()), ..Options::default() }).unwrap()
}

fn read(provider: ModelProvider, path: &str, body: &Value) -> Request {
    let endpoint = Endpoint::find(provider, path).unwrap();
    Request::read(endpoint.dialect.unwrap(), &endpoint, body.to_string().into()).unwrap()
}

#[test]
fn the_dearest_reply_that_a_request_allows_is_within_its_bound() {
    let settings = settings("");
    let text = |bytes: usize| "x".repeat(bytes);
    let (messages, responses, chat) =
        ((Anthropic, "v1/messages"), (Openai, "v1/responses"), (Openai, "v1/chat/completions"));
    let gemini = |path| (Gemini, path);
    let cases = [
        (
            "a cache that lasts an hour, fast, in a region",
            messages,
            json!({ "model": "claude-opus-5", "max_tokens": 100, "speed": "fast", "system": [{ "text": text(100_000), "cache_control": { "ttl": "1h" } }] }),
            json!({ "usage": {
                "cache_creation_input_tokens": 100_000, "cache_creation": { "ephemeral_1h_input_tokens": 100_000 },
                "output_tokens": 100, "speed": "fast", "inference_geo": "us",
            } }),
            (100_000.0 * 10.0 + 100.0 * 25.0) * 2.0 * 1.1,
        ),
        (
            "a document by its URL",
            messages,
            json!({ "model": "claude-haiku-5-5", "max_tokens": 100, "messages": [{ "content": [{ "type": "document", "source": { "type": "url" } }] }] }),
            json!({ "usage": { "input_tokens": 999_900, "output_tokens": 100 } }),
            999_900.0 * 0.5 + 100.0 * 2.5,
        ),
        (
            "a fall back to a dearer model",
            messages,
            json!({ "model": "claude-haiku-4-5", "max_tokens": 100, "fallbacks": [{ "model": "claude-opus-5", "max_tokens": 50_000 }] }),
            json!({ "usage": { "output_tokens": 50_000, "iterations": [
                { "output_tokens": 100 }, { "model": "claude-opus-5", "input_tokens": 200, "output_tokens": 50_000 },
            ] } }),
            100.0 * 5.0 + 200.0 * 5.0 + 50_000.0 * 25.0,
        ),
        (
            "a remembered conversation, no cap, and an account that is set to priority",
            responses,
            json!({ "model": "gpt-5.5", "previous_response_id": "resp_1" }),
            json!({ "service_tier": "priority", "usage": { "input_tokens": 922_000, "output_tokens": 128_000 } }),
            (922_000.0 * 10.0 + 128_000.0 * 45.0) * 2.5,
        ),
        (
            "a cache that lasts 12 hours, ultrafast",
            responses,
            json!({ "model": "gpt-6.2-sol", "max_output_tokens": 16, "service_tier": "ultrafast", "input": text(50_000), "prompt_cache_options": { "ttl": "12h" } }),
            json!({ "service_tier": "ultrafast", "usage": { "input_tokens": 50_000, "input_tokens_details": {
                "cache_write_tokens": 50_000, "cache_write_tokens_details": { "ttl_12h_tokens": 50_000 },
            } } }),
            50_000.0 * 5.0 * 3.0,
        ),
        (
            "a pro model with a date",
            responses,
            json!({ "model": "gpt-5-pro-2025-10-06" }),
            json!({ "usage": { "input_tokens": 10, "output_tokens": 272_000 } }),
            10.0 * 15.0 + 272_000.0 * 120.0,
        ),
        (
            "several choices, and two caps",
            chat,
            json!({ "model": "gpt-4.1", "n": 8, "max_tokens": 10, "max_completion_tokens": 10_000, "service_tier": "default" }),
            json!({ "usage": { "prompt_tokens": 10, "completion_tokens": 80_000 } }),
            10.0 * 2.0 + 80_000.0 * 8.0,
        ),
        (
            "cached content, several candidates and thinking",
            gemini("v1beta/models/gemini-2.5-pro:generateContent"),
            json!({ "cachedContent": "c", "generation_config": { "candidate_count": 4, "max_output_tokens": 50_000 } }),
            json!({ "usageMetadata": { "promptTokenCount": 1_000_000, "cachedContentTokenCount": 1000, "candidatesTokenCount": 50_000, "thoughtsTokenCount": 150_000 } }),
            999_000.0 * 2.5 + 1000.0 * 0.25 + 200_000.0 * 15.0,
        ),
        (
            "audio by its URI",
            gemini("v1beta/models/gemini-2.5-flash-lite:generateContent"),
            json!({ "contents": [{ "parts": [{ "fileData": { "fileUri": "u" } }] }] }),
            json!({ "usageMetadata": { "promptTokenCount": 1_000_000, "promptTokensDetails": [{ "modality": "AUDIO", "tokenCount": 1_000_000 }] } }),
            1_000_000.0 * 0.3,
        ),
    ];
    for (case, (provider, path), body, reply, micros) in cases {
        let request = read(provider, path, &body);
        let mut meter = Meter::new(&request, "localhost");
        meter.read_whole(reply.to_string().as_bytes());
        let Ending::Counted(charge) = meter.ending(&settings, true) else { panic!("{case}: not counted") };
        assert_eq!(charge.micros, f64::round(micros) as i64, "{case}");
        let bound = Bound::of(&settings, &request);
        assert!(
            bound.gap.is_none() && bound.fixed_micros + bound.micros_of_cap(bound.cap) >= charge.micros,
            "{case}: {bound:?}"
        );
        assert!(bound.fixed_tokens + bound.cap * bound.tokens_per_cap >= charge.counts.total(), "{case}: {bound:?}");
    }
}

#[test]
fn a_lower_cap_is_written_where_the_provider_reads_it_and_nothing_else_moves() {
    let gemini = "v1beta/models/m:generateContent";
    for (provider, path, body, expected) in [
        (
            Openai,
            "v1/responses",
            r#"{"z":{"b": 1.0,"a":2},"model":"m"}"#,
            r#"{"z":{"b": 1.0,"a":2},"model":"m","max_output_tokens":7}"#,
        ),
        (Openai, "v1/chat/completions", r#"{"model":"m","max_tokens":99}"#, r#"{"model":"m","max_tokens":7}"#),
        (Openai, "v1/chat/completions", r#"{"model":"o3"}"#, r#"{"model":"o3","max_completion_tokens":7}"#),
        (Openai, "v1/chat/completions", r#"{"model":"m"}"#, r#"{"model":"m","max_tokens":7}"#),
        (Gemini, gemini, "{}", r#"{"generationConfig":{"maxOutputTokens":7}}"#),
        (
            Gemini,
            gemini,
            r#"{"generation_config":{"max_output_tokens":99,"a":1}}"#,
            r#"{"generation_config":{"max_output_tokens":7,"a":1}}"#,
        ),
    ] {
        let endpoint = Endpoint::find(provider, path).unwrap();
        let request = Request::read(endpoint.dialect.unwrap(), &endpoint, body.into()).unwrap();
        assert_eq!(request.body(Some(7)).unwrap(), expected);
    }
    let thinking = merged(message(32_000), json!({ "thinking": { "type": "enabled", "budget_tokens": 20_000 } }));
    assert!(Bound::of(&settings(""), &read(Anthropic, "v1/messages", &thinking)).least_cap > 20_000);
}

#[test]
fn an_operators_price_keeps_the_terms_that_it_does_not_name() {
    let rates = "input = 1\ncache_read = 1\ncache_write = 1\noutput = 1\n";
    let settings = settings(&format!("[prices.claude-haiku-4-5]\n{rates}[prices.local]\n{rates}"));
    let bound =
        |model| Bound::of(&settings, &read(Openai, "v1/responses", &json!({ "model": model, "conversation": "c" })));
    let (known, local) = (bound("claude-haiku-4-5"), bound("local"));
    assert_eq!((known.fixed_micros, known.cap, known.is_cap_assumed), (200_000, 64_000, false));
    assert_eq!((local.fixed_micros, local.cap, local.is_cap_assumed), (2_000_000, 32_000, true));
}
