//! The values of one module's parameters.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use muster::raw::ParamCell;
use muster_plan::{Module, Param, Value};

use crate::Error;
use crate::shared::counted;

#[derive(Default)]
pub(crate) struct Params {
    /// What was set, as it was spelled, so that it can follow a change of type. A parameter that
    /// was never set follows its default instead.
    chosen: BTreeMap<String, String>,
    /// Those of the latest instance.
    cells: BTreeMap<String, Arc<ParamCell>>,
}

impl Params {
    /// Cells for a new instance of `module`, in the order of its record.
    pub(crate) fn new_cells(&mut self, module: &Module) -> Vec<Arc<ParamCell>> {
        let cell = |param| {
            Arc::new(ParamCell {
                shared: counted::<ParamCell>(),
                bits: self.value(param).bits().into(),
            })
        };
        let cells: Vec<_> = module.params.iter().map(cell).collect();
        self.cells =
            module.params.iter().map(|param| param.name.clone()).zip(cells.clone()).collect();
        cells
    }

    pub(crate) fn get(&self, module: &Module, name: &str) -> Result<Value, Error> {
        Ok(self.value(find(module, name)?))
    }

    pub(crate) fn set(&mut self, module: &Module, name: &str, text: String) -> Result<(), Error> {
        let value = parse(module, find(module, name)?, &text)?;
        if let Some(cell) = self.cells.get(name) {
            cell.bits.store(value.bits(), Ordering::Release);
        }
        self.chosen.insert(name.into(), text);
        Ok(())
    }

    /// The values that were set and that a new version's parameters cannot hold.
    pub(crate) fn misfits(&self, module: &Module) -> impl Iterator<Item = Error> {
        module
            .params
            .iter()
            .filter_map(|param| parse(module, param, self.chosen.get(&param.name)?).err())
    }

    fn value(&self, param: &Param) -> Value {
        let chosen = self.chosen.get(&param.name).and_then(|text| param.parse(text));
        chosen.unwrap_or_else(|| param.default.clone())
    }
}

fn find<'a>(module: &'a Module, name: &str) -> Result<&'a Param, Error> {
    module.params.iter().find(|param| param.name == name).ok_or_else(|| {
        let known = module.params.iter().map(|param| format!("{}.{}", module.name, param.name));
        Error::unknown("parameter", &format!("{}.{name}", module.name), known)
    })
}

fn parse(module: &Module, param: &Param, text: &str) -> Result<Value, Error> {
    param.parse(text).ok_or_else(|| Error::BadValue {
        param: format!("{}.{}", module.name, param.name),
        ty: param.ty.spelling(),
        value: text.into(),
    })
}
