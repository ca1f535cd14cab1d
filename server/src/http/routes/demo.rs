use super::prelude::*;
use crate::{
    demo::{self, Demo},
    domain::{companies::Company, idempotency::Creation},
};

routes! { "Companies":
    /// Create the demo company, whose agents are scripted and need no model
    ///
    /// While there is one that is not archived, the reply is that one, with status 200.
    POST "/demo" Instance => create_demo;
}

async fn create_demo(caller: Caller) -> Result<Created<Company>> {
    let program = caller.app.machine.supervisor.program.clone();
    Ok(Created(match caller.write(CompanyId::INSTANCE, async move |tx| demo::ensure(tx, &program).await).await? {
        Demo::Founded(company) => Creation::New(company),
        Demo::Existing(company) => Creation::Repeated(json!(company)),
    }))
}
