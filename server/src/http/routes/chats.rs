use super::prelude::*;
use crate::{
    domain::chats::{self, ChatDetail, ChatFields, NewChat, NewChatMessage},
    http::call::Call,
};

routes! { "Chats":
    /// List your chats, newest first
    GET "/companies/{companyId}/chats" Person => list_chats;
    /// Start a chat with an agent
    POST "/companies/{companyId}/chats" Teammate => start_chat;
    /// Get a chat, and how its reply is coming along
    GET "/chats/{chatId}" Member => get_chat;
    /// Rename a chat
    PATCH "/chats/{chatId}" Person => rename_chat;
    /// Delete a chat and its messages
    DELETE "/chats/{chatId}" Person => delete_chat;
    /// List a chat's messages, newest first
    GET "/chats/{chatId}/messages" Member => list_chat_messages;
    /// Send a message, which wakes the agent
    ///
    /// From the chat's own run, it is the reply.
    POST "/chats/{chatId}/messages" Member => send_chat_message;
    /// Stop the reply
    POST "/chats/{chatId}/stop" Person => stop_chat;
}

impl Parameter for ChatId {
    const NAME: &'static str = "chatId";
}

impl Addressed for chat::Model {}

/// The chat that the path names, if it is the caller's.
struct Own(chat::Model);

impl Input for Own {
    async fn take(call: &mut Call) -> Result<Self> {
        let Found(chat) = Found::take(call).await?;
        chats::require_readable(call.db(), call.pass()?.actor, &chat).await?;
        Ok(Self(chat))
    }
}

async fn list_chats(
    caller: Caller,
    InCompany(company): InCompany,
    Query(paging): Query<Paging>,
) -> Result<Page<chat::Model>> {
    paging.newest_first(caller.db(), chats::of(company, caller.user()?)).await
}

async fn start_chat(
    creator: Creator,
    InCompany(company): InCompany,
    Body(new): Body<NewChat>,
) -> Result<Created<chat::Model>> {
    creator.create(company, async |tx| chats::start(tx, new).await).await
}

async fn get_chat(caller: Caller, Own(chat): Own) -> Result<Json<ChatDetail>> {
    chats::detail(caller.db(), chat).await.map(Json)
}

async fn rename_chat(caller: Caller, Own(chat): Own, Body(fields): Body<ChatFields>) -> Result<Json<chat::Model>> {
    caller.write(chat.company_id, async move |tx| chats::rename(tx, chat.id, fields).await).await.map(Json)
}

async fn delete_chat(caller: Caller, Own(chat): Own) -> Result<Json<Done>> {
    caller.write(chat.company_id, async move |tx| chats::delete(tx, chat.id).await).await.map(|()| DONE)
}

async fn list_chat_messages(
    caller: Caller,
    Own(chat): Own,
    Query(paging): Query<Paging>,
) -> Result<Page<chat_message::Model>> {
    paging.newest_first(caller.db(), chats::messages(chat.company_id, chat.id)).await
}

async fn send_chat_message(
    creator: Creator,
    Own(chat): Own,
    Body(new): Body<NewChatMessage>,
) -> Result<Created<chat_message::Model>> {
    creator.create(chat.company_id, async move |tx| chats::send(tx, chat.id, new).await).await
}

async fn stop_chat(caller: Caller, Own(chat): Own) -> Result<Json<ChatDetail>> {
    let chat = caller.write(chat.company_id, async move |tx| chats::stop(tx, chat.id).await).await?;
    chats::detail(caller.db(), chat).await.map(Json)
}
