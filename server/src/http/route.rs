//! The route table: what a route declares, and how a request finds its route.

use std::collections::BTreeMap;

use actix_web::{HttpResponse, http::Method};
use futures_util::future::LocalBoxFuture;
use percent_encoding::percent_decode_str;

use super::{Access, call::Call, extract::Input, openapi::Operation, reply::Reply};
use crate::error::{Error, ErrorKind, Result};

pub struct Route {
    pub method: Method,
    /// Below `/api`.
    pub path: &'static str,
    pub access: Access,
    pub tag: &'static str,
    pub name: &'static str,
    /// The first line is the summary.
    pub doc: &'static str,
    pub takes_upload: bool,
    pub handler: Box<dyn Fn(Call) -> LocalBoxFuture<'static, Result<HttpResponse>> + Send + Sync>,
    pub describe: fn(&mut Operation),
}

/// Declares the routes of one tag, as `/// What it does` and then `GET "/path" Access => handler;`.
macro_rules! routes {
    ($tag:literal: $($(#[doc = $doc:literal])+ $method:ident $path:literal $access:ident => $handler:ident;)+) => {
        pub fn routes() -> Vec<$crate::http::route::Route> {
            vec![$($crate::http::route::Route::new(
                (actix_web::http::Method::$method, $path),
                $crate::http::Access::$access,
                ($tag, stringify!($handler), concat!($($doc, "\n"),+)),
                $handler,
            )),+]
        }
    };
}

pub(super) use routes;

impl Route {
    pub fn new<Inputs, H: Handler<Inputs>>(
        (method, path): (Method, &'static str),
        access: Access,
        (tag, name, doc): (&'static str, &'static str, &'static str),
        handler: H,
    ) -> Self {
        let handler = Box::new(move |call| handler.handle(call));
        Self { method, path, access, tag, name, doc, takes_upload: H::TAKES_UPLOAD, handler, describe: H::describe }
    }

    pub fn method_name(&self) -> &'static str {
        ["GET", "POST", "PATCH", "PUT", "DELETE"].into_iter().find(|name| self.method == *name).unwrap_or("other")
    }
}

/// An async function whose arguments are [`Input`]s and which returns a [`Reply`].
pub trait Handler<Inputs>: Copy + Send + Sync + 'static {
    const TAKES_UPLOAD: bool;

    fn handle(self, call: Call) -> LocalBoxFuture<'static, Result<HttpResponse>>;
    fn describe(operation: &mut Operation);
}

macro_rules! handler {
    ($($input:ident $value:ident),*) => {
        impl<H, F, R, $($input: Input),*> Handler<($($input,)*)> for H
        where
            H: Fn($($input),*) -> F + Copy + Send + Sync + 'static,
            F: Future<Output = Result<R>>,
            R: Reply,
        {
            const TAKES_UPLOAD: bool = false $(|| $input::IS_UPLOAD)*;

            fn handle(self, mut call: Call) -> LocalBoxFuture<'static, Result<HttpResponse>> {
                Box::pin(async move {
                    $(let $value = $input::take(&mut call).await?;)*
                    call.refuse_leftovers()?;
                    self($($value),*).await?.respond(&call.request)
                })
            }

            fn describe(operation: &mut Operation) {
                $($input::describe(operation);)*
                R::describe(operation);
            }
        }
    };
}

handler!();
handler!(A a);
handler!(A a, B b);
handler!(A a, B b, C c);
handler!(A a, B b, C c, D d);

pub struct Router(matchit::Router<Vec<Route>>);

impl Router {
    pub fn new(routes: Vec<Route>) -> Self {
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        for route in routes {
            by_path.entry(route.path).or_default().push(route);
        }
        let mut router = matchit::Router::new();
        for (path, routes) in by_path {
            router.insert(&path[1..], routes).expect("no two routes have the same path");
        }
        Self(router)
    }

    /// The route, and its path's parameters by name.
    pub fn find(&self, method: &Method, path: &str) -> Result<(&Route, Vec<(String, String)>)> {
        let missing = || {
            let problem = format!("There is no route {method} /api/{path}. /api/openapi.json lists them all.");
            Error::new(ErrorKind::NotFound, "no_such_route", problem)
        };
        let found = self.0.at(path.trim_end_matches('/')).map_err(|_| missing())?;
        let method = if method == Method::HEAD { &Method::GET } else { method };
        let route = found.value.iter().find(|route| route.method == method).ok_or_else(missing)?;
        let decode = |(name, value): (&str, &str)| {
            let text = percent_decode_str(value).decode_utf8().ok().filter(|text| !text.contains('\0'));
            Ok((name.to_owned(), text.ok_or_else(|| Error::invalid(name, "must be UTF-8 with no NUL"))?.into_owned()))
        };
        Ok((route, found.params.iter().map(decode).collect::<Result<_>>()?))
    }
}
