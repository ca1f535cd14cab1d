//! Search finds the same issues on both databases, in any script.

use crate::harness::*;

async fn found(company: &Company, query: &str) -> Value {
    let query = serde_urlencoded::to_string([("q", query)]).unwrap();
    let listed = each(&company.read(&format!("issues?{query}")).await, "title");
    assert_eq!(each(&company.read(&format!("search?{query}")).await["results"], "title"), listed);
    listed
}

#[apply(on_both_databases)]
async fn case_is_folded_and_text_without_spaces_is_found_down_to_one_character(acme: Company) {
    let cases = [
        ("Ремонт ДОРОГИ", vec!["дороги", "РЕМ"]),
        ("Die Straße", vec!["STRASSE", "straße"]),
        ("ΟΔΟΣ Σόλωνος", vec!["οδος", "ΣΌΛΩΝΟΣ"]),
        ("İstanbul cafe\u{301}", vec!["istanbul", "CAFÉ"]),
        ("修复登录页面", vec!["登录", "复", "面", "复登录页"]),
        ("データベースを更新", vec!["ベース", "更", "ﾃﾞｰﾀ"]),
        ("로그인오류", vec!["오류", "그"]),
        ("แก้ไขหน้าแรก", vec!["หน้า", "ข"]),
        ("إصلاح الصفحة", vec!["الصفحة"]),
        ("हिन्दी अनुवाद", vec!["हिन्दी"]),
        ("parseConfig in user_id.rs 🚀", vec!["config", "user_id", "🚀"]),
    ];
    for (title, _) in &cases {
        acme.issue(json!({ "title": title })).await;
    }
    acme.world.company("Rival").await.issue(json!({ "title": "登录 дороги" })).await;
    for (title, queries) in cases {
        for query in queries {
            assert_eq!(found(&acme, query).await, json!([title]), "{query}");
        }
    }
    assert_eq!(found(&acme, "录登").await, json!([]));
}

#[apply(on_both_databases)]
async fn a_query_is_only_ever_words(acme: Company) {
    acme.issue(json!({ "title": "Paint the shed" })).await;
    for query in ["\"paint", "paint*", "(paint) & shed:", "paint'", "-paint\\"] {
        assert_eq!(found(&acme, query).await, json!(["Paint the shed"]), "{query}");
    }
    for query in ["%", "_", "*", "paint OR fence", "NOT fence", "'\""] {
        assert_eq!(found(&acme, query).await, json!([]), "{query}");
    }
}

#[apply(on_both_databases)]
async fn the_index_follows_edits_comments_and_deletion(acme: Company) {
    let issue = acme.issue(json!({ "title": "Paint", "description": "The shed" })).await;
    acme.comment(&issue, "Use turquoise.").await;
    acme.patch(&issue, json!({ "description": "The fence" })).await;
    for (query, titles) in
        [("shed", vec![]), ("fence", vec!["Paint"]), ("turq", vec!["Paint"]), ("acm-1", vec!["Paint"])]
    {
        assert_eq!(found(&acme, query).await, json!(titles), "{query}");
    }
    acme.delete(&issue).await;
    acme.issue(json!({})).await;
    assert_eq!(found(&acme, "turquoise").await, json!([]));
}

#[apply(on_both_databases)]
async fn a_very_long_word_or_text_is_stored_and_found(acme: Company) {
    let words: String = (0..55_000).map(|number| format!("w{number:06}x ")).collect();
    acme.issue(json!({ "title": "Long", "description": format!("{words}{}", "я".repeat(4000)) })).await;
    for query in ["w000000x", "w054999x", &"я".repeat(100)] {
        assert_eq!(found(&acme, query).await, json!(["Long"]));
    }
}

#[apply(on_both_databases)]
async fn an_old_issue_is_found_by_its_identifier_however_often_that_is_mentioned(acme: Company) {
    let (old, busy) = (acme.issue(json!({ "title": "Old" })).await, acme.issue(json!({ "title": "Busy" })).await);
    for _ in 0..10 {
        futures_util::future::join_all((0..50).map(|_| acme.comment(&busy, "As in ACM-1."))).await;
    }
    let results = acme.read("search?q=acm-1").await["results"].take();
    assert_has(&results, json!([{ "id": old.id, "matchedFields": ["identifier"] }, { "id": busy.id }]));
}

#[apply(on_both_databases)]
async fn a_word_that_thousands_of_texts_have_lists_the_same_issues_as_a_rare_one(acme: Company) {
    for priority in ["low", "high", "medium", "high"] {
        acme.issue(json!({ "title": "Common and rare", "priority": priority })).await;
        acme.issue(json!({ "title": "Neither", "priority": priority })).await;
    }
    acme.world.company("Rival").await.issue(json!({ "title": "Common and rare" })).await;
    let busy = acme.issue(json!({ "priority": "low" })).await;
    acme.comment(&busy, "Rare.").await;
    // From 2,500 matching texts on, the list is found in another way.
    for _ in 0..50 {
        futures_util::future::join_all((0..50).map(|_| acme.comment(&busy, "Common."))).await;
    }

    for (more, count) in [("", 5), ("&limit=2", 5), ("&priority=high&limit=1", 2), ("&offset=3", 2)] {
        let rare = each(&acme.get_all(format!("{acme}/issues?q=rare{more}")).await, "id");
        assert_eq!(items(&rare).len(), count, "{more}");
        assert_eq!(each(&acme.get_all(format!("{acme}/issues?q=common{more}")).await, "id"), rare, "{more}");
    }
}

#[apply(on_both_databases)]
async fn a_word_that_the_latest_issues_share_lists_the_same_issues_as_one_that_they_lack(acme: Company) {
    for number in 0..24 {
        let title = if number % 3 == 0 { "Shared and older" } else { "Neither" };
        let priority = ["low", "high", "medium", "high"][number % 4];
        let issue = acme.issue(json!({ "title": title, "priority": priority })).await;
        if number % 6 == 1 {
            acme.comment(&issue, "Older, andShared.").await;
        }
    }
    acme.world.company("Rival").await.issue(json!({ "title": "Shared and older" })).await;
    // The latest 16 decide which way a list is found. The lists below leave them out.
    acme.world.advance(MINUTE).await;
    for _ in 0..16 {
        acme.issue(json!({ "title": "Shared", "priority": "critical" })).await;
    }

    for (more, count) in [("", 12), ("&limit=1", 12), ("&limit=5&sortField=id", 12), ("&offset=9&limit=2", 3)] {
        let list = async |word| acme.get_all(format!("{acme}/issues?priority=high,medium,low&q={word}{more}")).await;
        let older = each(&list("old").await, "id");
        assert_eq!(items(&older).len(), count, "{more}");
        assert_eq!(each(&list("shar").await, "id"), older, "{more}");
    }
    assert_eq!(items(&acme.read("search?q=shar&limit=100").await["results"]).len(), 28);
}
