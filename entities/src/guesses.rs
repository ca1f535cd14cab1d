//! Tries to sign in.

pub mod guess {
    use crate::table::prelude::*;

    /// The wrong passwords that came from one address lately.
    #[apply(table)]
    #[sea_orm(table_name = "guesses")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub address: String,
        pub count: i64,
        pub expires_at: Timestamp,
    }
}
