use holdco_entities::SecretStatus;

use super::prelude::*;

const ROW: Columns = &["name", "key", "status", "version=latestVersion", "updated=updatedAt", "description"];

pub fn commands() -> Vec<Command> {
    let (value, description) = (|| secret("value", "the value"), || option("description", "What it is for"));
    let secrets = [
        list("list", "List the secrets, without their values", "/companies/{companyId}/secrets").shows(ROW),
        post("create", "Store a secret, from a prompt, a file or the standard input", "/companies/{companyId}/secrets")
            .args([positional("name", "Its name"), value(), description()])
            .shows(ROW),
        post("rotate", "Give a secret a new value", "/secrets/{secretId}/rotate")
            .on(&SECRET)
            .args([value()])
            .shows(ROW),
        patch("update", "Rename, disable or enable a secret", "/secrets/{secretId}")
            .on(&SECRET)
            .args([
                option("name", "A new name"),
                option("status", "Its status").one_of::<SecretStatus>(),
                description(),
            ])
            .shows(ROW),
        delete("delete", "Delete a secret", "/secrets/{secretId}").on(&SECRET).asks_first(),
    ];
    vec![group("secret", "Values that runs are given, and nobody is shown", secrets)]
}
