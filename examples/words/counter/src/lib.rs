//! A module in a shared library that imports another, and keeps its counts across a reload.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Mutex;

use muster::Import;
use words_api::{Count, Counter, Splitter, Summary};

#[cfg_attr(not(feature = "next"), muster::module(name = "counter", exports(Counter)))]
#[cfg_attr(feature = "next", muster::module(name = "counter", exports(Counter), version = "1.1.0"))]
struct WordCounter {
    #[import]
    splitter: Import<dyn Splitter>,
    #[state]
    counts: Mutex<HashMap<String, u64>>,
}

impl Counter for WordCounter {
    fn feed(&self, text: &str) -> muster::Result<()> {
        let words = self.splitter.split(text)?;
        let mut counts = self.counts.lock()?;
        for word in words {
            *counts.entry(word).or_default() += 1;
        }
        Ok(())
    }

    fn summary(&self, top: usize) -> muster::Result<Summary> {
        let counts = self.counts.lock()?;
        let mut ranked: Vec<_> = counts.iter().collect();
        ranked.sort_by_key(|&(word, times)| (Reverse(times), word));
        let commonest =
            ranked.iter().take(top).map(|&(word, &times)| Count { word: word.clone(), times });
        // This is what the next version adds.
        let longest = cfg!(feature = "next")
            .then(|| counts.keys().max_by_key(|word| (word.chars().count(), *word)));
        Ok(Summary {
            total: counts.values().sum(),
            distinct: counts.len(),
            commonest: commonest.collect(),
            longest: longest.flatten().cloned(),
        })
    }
}
