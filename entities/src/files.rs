//! Stored files.

pub mod loose_file {
    use crate::table::prelude::*;

    /// A stored file that no row owns: not yet, or no longer.
    #[apply(table)]
    #[sea_orm(table_name = "loose_files")]
    pub struct Model {
        #[sea_orm(primary_key, auto_increment = false)]
        pub id: AttachmentId,
        pub company_id: CompanyId,
        /// The server that is storing it. With none, it is to be removed.
        pub server_id: Option<ServerId>,
        pub created_at: Timestamp,
    }
}
