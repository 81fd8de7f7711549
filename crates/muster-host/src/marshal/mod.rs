//! Calls any method from its schema alone, with JSON for values.

mod decode;
mod encode;
mod layout;
mod wait;

use muster::raw::{Buffer, Callee, Status};
use muster_plan::{Scalar, Type};
use serde_json::Value;

use self::encode::{Block, Encoder};
use self::layout::Layouts;
use crate::Error;
use crate::link::Link;

pub(crate) fn call(link: &Link, name: &str, arguments: &[Value]) -> Result<Option<Value>, Error> {
    let interface = &*link.interface;
    let Some((method, position)) = interface.methods.iter().zip(0..).find(|(m, _)| m.name == name)
    else {
        return Err(Error::unknown("method", name, interface.methods.iter().map(|m| &m.name)));
    };
    let layouts = Layouts(interface);
    let mut encoder = Encoder::new(layouts);
    let arguments = encoder.arguments(&method.arguments, arguments);
    let arguments = arguments.map_err(|cause| Error::BadArguments {
        signature: interface.spell_method(method),
        cause,
    })?;
    let mut room = Block::zeroed(layouts.of(&method.returns).size.max(size_of::<Buffer>()));
    let (label, out) = (format!("{}.{name}", interface.name), room.as_mut_ptr());

    // SAFETY: the link is for this interface, the arguments and the room follow its schema, and
    // the status says what was written. The pass is held until that has been taken over.
    let mut value = unsafe {
        let pass = link.raw.enter(position, &label)?;
        let status = match method.is_async {
            true => wait::call(&pass, arguments, out),
            false => (pass.function)(pass.instance, arguments, out),
        };
        if status != Status::OK {
            let message = out.cast::<Buffer>().read().into_string();
            return Err(pass.route.error((status, message), &label).into());
        }
        decode::take(layouts, &method.returns, out.cast())
    };
    let mut returns = &method.returns;
    if let Type::Result(ok, _) = returns {
        if let Some(error) = value.get("Err") {
            return Err(link.raw.route.error((Status::FAILED, error.to_string()), &label).into());
        }
        (value, returns) = (value["Ok"].take(), ok);
    }
    Ok((*returns != Type::Scalar(Scalar::Unit)).then_some(value))
}
