//! Secrets and their encrypted versions.

pub mod secret {
    use crate::table::prelude::*;

    #[apply(record)]
    #[sea_orm(table_name = "secrets")]
    #[schema(as = Secret)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: SecretId,
        pub company_id: CompanyId,
        pub name: String,
        /// What `${secret:...}` refers to.
        pub key: String,
        pub provider: String,
        pub status: SecretStatus,
        pub latest_version: i64,
        pub description: Option<String>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(SecretId, "secret");
}

pub mod secret_version {
    use crate::table::prelude::*;

    #[apply(table)]
    #[sea_orm(table_name = "secret_versions")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub company_id: CompanyId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub secret_id: SecretId,
        #[sea_orm(primary_key, auto_increment = false)]
        pub version: i64,
        pub value: Sealed,
    }
}
