//! The owner's password, links, sessions and tokens, and what keeps other sites out.

use futures_util::future::join_all;

use crate::harness::*;

const OWNERS_PASSWORD: &str = "correct hörse";

/// A browser on the server's own page.
fn browser(acme: &Company) -> Client {
    acme.world.nobody.with_header("origin", &acme.origin())
}

async fn sign_in(acme: &Company, with: Value) -> Reply {
    browser(acme).try_post("/auth/sign-in", with).await
}

/// Returns the session's cookie.
async fn new_session(acme: &Company) -> String {
    let reply = sign_in(acme, json!({ "password": OWNERS_PASSWORD })).await;
    let cookie = reply.header("set-cookie").unwrap_or_else(|| panic!("{}", reply.body));
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Strict"), "{cookie}");
    cookie.split(';').next().unwrap().to_owned()
}

async fn set_password(acme: &Company) {
    acme.put("/auth/password", json!({ "password": OWNERS_PASSWORD })).await;
}

async fn new_link(acme: &Company) -> Value {
    let link = acme.act("/auth", "sign-in-links").await;
    json!({ "linkToken": token_in(&link["url"]) })
}

#[apply(on_both_databases)]
async fn the_first_start_prints_a_link_that_works_once(acme: Company) {
    let server = acme.world.start_binary(&[]).await;
    let token = eventually("a sign-in link", async || {
        let output = server.output();
        output
            .split_once("#token=")
            .and_then(|(_, rest)| rest.split_once('\n'))
            .map(|(token, _)| token.to_owned())
            .ok_or(output.clone())
    });
    let token = token.await;
    sign_in(&acme, json!({ "password": "" })).await.expect(401);
    acme.with_token(&token).try_get(&acme).await.expect(401);

    let tries = join_all((0..4).map(|_| sign_in(&acme, json!({ "linkToken": token })))).await;
    let mut statuses: Vec<_> = tries.iter().map(|reply| reply.status).collect();
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 401, 401, 401]);
}

#[apply(on_both_databases)]
async fn a_link_ends_with_a_newer_one_a_new_password_or_the_day(acme: Company) {
    let (replaced, expired) = (new_link(&acme).await, new_link(&acme).await);
    sign_in(&acme, replaced).await.expect(401);
    acme.world.advance(DAY).await;
    sign_in(&acme, expired).await.expect(401);

    let from_before = new_link(&acme).await;
    set_password(&acme).await;
    sign_in(&acme, from_before).await.expect(401);
}

#[apply(on_both_databases)]
async fn ten_guesses_are_all_that_an_address_gets_however_fast_it_sends_them(acme: Company) {
    set_password(&acme).await;
    let guesses =
        join_all((0..15).map(|number| sign_in(&acme, json!({ "password": format!("guess {number}") })))).await;
    let count = |status| guesses.iter().filter(|reply| reply.status == status).count();
    assert_eq!([count(401), count(429)], [10, 5]);
    sign_in(&acme, json!({ "password": OWNERS_PASSWORD })).await.expect(429);

    acme.world.advance(MINUTE * 10).await;
    // Another keyboard may spell the same letter with two code points.
    sign_in(&acme, json!({ "password": "correct ho\u{308}rse" })).await.expect(200);
}

#[apply(on_both_databases)]
async fn a_cookie_counts_only_on_the_servers_own_page_under_its_own_name(acme: Company) {
    set_password(&acme).await;
    let signed_in = acme.world.nobody.with_header("cookie", &new_session(&acme).await);
    let (issues, new) = (format!("{acme}/issues"), json!({ "title": "New" }));
    signed_in.get(&issues).await;
    signed_in.try_post(&issues, new.clone()).await.expect(403);

    // These names are only ever sent as headers, to the test's own server.
    let mut strangers = Vec::from(
        ["https://other.example", "http://127.0.0.1:1", "null"].map(|origin| signed_in.with_header("origin", origin)),
    );
    strangers.push(signed_in.with_header("host", "rebound.example").with_header("origin", "http://rebound.example"));
    for stranger in strangers {
        stranger.try_get(&issues).await.expect(403);
        stranger.try_post(&issues, new.clone()).await.expect(403);
        stranger.try_post("/auth/sign-in", json!({ "password": OWNERS_PASSWORD })).await.expect(403);
    }
    signed_in.with_header("host", "rebound.example").try_get(&issues).await.expect(403);
    signed_in.with_token("wrong").try_get(&issues).await.expect(401);
    assert_has(&acme.get(&issues).await, json!([]));
    signed_in.with_header("origin", &acme.origin()).try_post(&issues, new).await.expect(201);
}

#[apply(on_both_databases)]
async fn a_session_ends_by_signing_out_by_a_new_password_or_after_thirty_days(acme: Company) {
    set_password(&acme).await;
    let session = async || browser(&acme).with_header("cookie", &new_session(&acme).await);
    let (left, other, own) = (session().await, session().await, session().await);
    left.act("/auth", "sign-out").await;
    left.try_get(&acme).await.expect(401);
    other.get(&acme).await;

    for (current, status) in [(None, 400), (Some("not it"), 400), (Some(OWNERS_PASSWORD), 200)] {
        own.try_put("/auth/password", json!({ "password": "another one", "currentPassword": current }))
            .await
            .expect(status);
    }
    other.try_get(&acme).await.expect(401);
    acme.world.advance(DAY * 29).await;
    own.get(&acme).await;
    acme.world.advance(DAY).await;
    own.try_get(&acme).await.expect(401);
}

#[apply(on_both_databases)]
async fn a_token_is_shown_once_and_works_until_it_is_revoked(acme: Company) {
    for path in ["/board-tokens".into(), format!("{}/keys", acme.agent("Ann").await)] {
        let made = acme.post(&path, json!({ "name": "Laptop" })).await;
        let holder = acme.with_token(text(&made["token"]));
        acme.world.restart().await;
        holder.get(&acme).await;
        assert_eq!(only(&acme.get(&path).await, json!({ "name": "Laptop" })).get("token"), None);

        acme.delete(format!("{path}/{}", text(&made["id"]))).await;
        holder.try_get(&acme).await.expect(401);
    }
}
