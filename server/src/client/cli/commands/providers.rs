use holdco_entities::ModelProvider;

use super::prelude::*;

const ACCOUNTS: &str = "/companies/{companyId}/provider-accounts";
const ACCOUNT: Lookup = Lookup::new("provider", "providerAccountId").listed(ACCOUNTS, &["provider"]);
const ROW: Columns = &["provider", "url=baseUrl", "updated=updatedAt"];

pub fn commands() -> Vec<Command> {
    let providers = [
        list("list", "List the provider accounts, without their keys", ACCOUNTS).shows(ROW),
        post("set", "Store a provider's key, from a prompt, a file or the standard input", ACCOUNTS)
            .args([
                positional("provider", "Whose API the key is for").one_of::<ModelProvider>(),
                secret("key", "the key"),
                option("base-url", "Another host of that API"),
            ])
            .shows(ROW),
        delete("remove", "Remove a provider account", "/provider-accounts/{providerAccountId}")
            .on(&ACCOUNT)
            .asks_first(),
    ];
    vec![group("provider", "Keys that agents use through the metering gateway, and never see", providers)]
}
