//! Lets one of our types be stored as a plain column type on both databases.

/// `stored_as!(for Ours as Stored, to_stored, from_stored)`, where `from_stored` may fail with a message.
macro_rules! stored_as {
    ($([$($generics:tt)+])? for $ours:ty as $stored:ty, $to_stored:expr, $from_stored:expr) => {
        impl$(<$($generics)+>)? From<$ours> for sea_orm::Value {
            fn from(value: $ours) -> Self {
                let to_stored: fn($ours) -> $stored = $to_stored;
                to_stored(value).into()
            }
        }

        impl$(<$($generics)+>)? $ours {
            fn from_stored(stored: $stored) -> Result<Self, sea_orm::DbErr> {
                let from_stored: fn($stored) -> Result<Self, String> = $from_stored;
                from_stored(stored).map_err(sea_orm::DbErr::Type)
            }
        }

        impl$(<$($generics)+>)? sea_orm::sea_query::Nullable for $ours {
            fn null() -> sea_orm::Value {
                <$stored as sea_orm::sea_query::Nullable>::null()
            }
        }

        impl$(<$($generics)+>)? sea_orm::sea_query::ValueType for $ours {
            fn try_from(value: sea_orm::Value) -> Result<Self, sea_orm::sea_query::ValueTypeErr> {
                Self::from_stored(<$stored as sea_orm::sea_query::ValueType>::try_from(value)?)
                    .map_err(|_| sea_orm::sea_query::ValueTypeErr)
            }

            fn type_name() -> String {
                stringify!($ours).to_owned()
            }

            fn array_type() -> sea_orm::sea_query::ArrayType {
                <$stored as sea_orm::sea_query::ValueType>::array_type()
            }

            fn column_type() -> sea_orm::ColumnType {
                <$stored as sea_orm::sea_query::ValueType>::column_type()
            }
        }

        impl$(<$($generics)+>)? sea_orm::TryGetable for $ours {
            fn try_get_by<I: sea_orm::ColIdx>(row: &sea_orm::QueryResult, at: I) -> Result<Self, sea_orm::TryGetError> {
                Ok(Self::from_stored(<$stored as sea_orm::TryGetable>::try_get_by(row, at)?)?)
            }
        }

        impl$(<$($generics)+>)? sea_orm::TryFromU64 for $ours {
            fn try_from_u64(_: u64) -> Result<Self, sea_orm::DbErr> {
                Err(sea_orm::DbErr::ConvertFromU64(stringify!($ours)))
            }
        }

        impl$(<$($generics)+>)? rusqlite::types::FromSql for $ours {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                Self::from_stored(<$stored>::column_result(value)?).map_err(rusqlite::types::FromSqlError::other)
            }
        }
    };
}

pub(crate) use stored_as;
