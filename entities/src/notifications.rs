//! Where notifications go, and what became of them.

pub mod destination {
    use crate::table::prelude::*;

    /// A receiver of notifications. Its URL, user name and password are never shown.
    #[apply(record)]
    #[sea_orm(table_name = "destinations")]
    #[schema(as = Destination)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: DestinationId,
        pub company_id: CompanyId,
        pub name: String,
        pub kind: DestinationKind,
        pub status: DestinationStatus,
        /// Whether it gets every new attention item.
        pub attention: bool,
        #[schema(value_type = Vec<Action>)]
        pub events: Stored<Vec<Action>>,
        pub mail_from: Option<String>,
        #[schema(value_type = Vec<String>)]
        pub mail_to: Stored<Vec<String>>,
        #[serde(skip)]
        pub sealed_connection: Sealed,
        /// Its place in the activity log. Nothing up to here is still to be sent.
        #[serde(skip)]
        pub done_seq: i64,
        /// How many attempts in a row have failed.
        pub failures: i64,
        pub failing_since: Option<Timestamp>,
        pub last_error: Option<String>,
        pub next_attempt_at: Option<Timestamp>,
        pub last_delivered_at: Option<Timestamp>,
        pub created_at: Timestamp,
        pub updated_at: Timestamp,
    }

    owned!(DestinationId, "destination");
}

pub mod delivery {
    use crate::table::prelude::*;

    /// One message to one destination, with all its attempts.
    #[apply(record)]
    #[sea_orm(table_name = "deliveries")]
    #[schema(as = Delivery)]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: DeliveryId,
        pub company_id: CompanyId,
        pub destination_id: DestinationId,
        /// The `webhook-id` header, and the start of a mail's `Message-ID`.
        pub message_id: ActivityId,
        /// The activity row that it tells of. A test has none.
        pub seq: Option<i64>,
        pub event: Action,
        pub title: String,
        pub status: DeliveryStatus,
        pub attempts: i64,
        /// Why the last attempt failed.
        pub error: Option<String>,
        pub created_at: Timestamp,
        pub last_attempt_at: Timestamp,
    }

    owned!(DeliveryId, "delivery");
}

pub mod attention_mark {
    use crate::table::prelude::*;

    /// An attention item that is no longer news. It goes when the item does.
    #[apply(table)]
    #[sea_orm(table_name = "attention_marks")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: AttentionMarkId,
        pub company_id: CompanyId,
        pub item_id: String,
        pub title: String,
    }
}
