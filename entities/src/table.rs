//! What every table's model has in common.

use crate::CompanyId;

/// A row that belongs to one company and has an id of its own.
pub trait Owned {
    type Id;
    /// What people call this kind of record, for error messages.
    const NOUN: &'static str;

    fn id(&self) -> Self::Id;
    fn company_id(&self) -> CompanyId;
}

/// Makes a struct named `Model` a sea-orm entity. Use it as `#[apply(table)]`.
macro_rules! table {
    ($(#[$attribute:meta])* pub struct Model { $($(#[$field_attribute:meta])* pub $field:ident: $type:ty,)+ }) => {
        #[derive(Clone, Debug, PartialEq, sea_orm::DeriveEntityModel)]
        $(#[$attribute])*
        pub struct Model {
            $($(#[$field_attribute])* pub $field: $type,)+
        }

        #[derive(Clone, Copy, Debug, sea_orm::EnumIter, sea_orm::DeriveRelation)]
        pub enum Relation {}

        impl sea_orm::ActiveModelBehavior for ActiveModel {}

        impl $crate::FromRow for Model {
            fn from_row(cells: &$crate::Cells) -> Result<Self, sea_orm::DbErr> {
                let position = &mut 0;
                Ok(Self { $($field: cells.read(position)?,)+ })
            }
        }
    };
}

/// A `table` whose rows the API and the activity log show. Use it as `#[apply(record)]`.
macro_rules! record {
    ($(#[$attribute:meta])* pub struct Model $fields:tt) => {
        $crate::table::table! {
            #[derive(serde::Serialize, utoipa::ToSchema)]
            #[serde(rename_all = "camelCase")]
            $(#[$attribute])*
            pub struct Model $fields
        }
    };
}

macro_rules! owned {
    ($id:ty, $noun:literal) => {
        impl $crate::Owned for Model {
            type Id = $id;
            const NOUN: &'static str = $noun;

            fn id(&self) -> $id {
                self.id
            }

            fn company_id(&self) -> $crate::CompanyId {
                self.company_id
            }
        }
    };
}

pub(crate) use {owned, record, table};

/// What the module of a table needs in scope.
pub(crate) mod prelude {
    pub(crate) use macro_rules_attribute::apply;
    pub(crate) use sea_orm::{DerivePrimaryKey, EntityTrait, EnumIter, PrimaryKeyTrait};

    pub(crate) use super::{owned, record, table};
    pub(crate) use crate::*;
}
