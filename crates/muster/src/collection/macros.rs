//! The declarative macros behind `#[collection]`, `#[register]` and `submit!`.

/// Adds the value of a const expression to a collection.
///
/// Between the collection and the value come, each optional and in any order, `key = TEXT`, which
/// a [`Map`](crate::Map) requires, and `order = NUMBER`. Both are const expressions too.
///
/// ```
/// #[muster::collection]
/// static ROUTES: muster::Map<fn() -> u32>;
///
/// const HOME: &str = "/";
/// muster::submit!(ROUTES, key = HOME, || 200);
/// muster::submit!(ROUTES, key = "/old", order = 1, || 301);
///
/// # fn main() {
/// assert_eq!(ROUTES.get("/old").unwrap()(), 301);
/// # }
/// ```
///
/// It works from inside another crate's macro, for users who do not depend on Muster:
/// re-export the crate and write `$crate::muster::submit!(...)`.
#[macro_export]
macro_rules! submit {
    ($collection:expr, key = $key:expr, order = $order:expr, $value:expr $(,)?) => {
        $crate::__entry!(const $value, "", $collection, [$key], [$order]);
    };
    ($collection:expr, order = $order:expr, key = $key:expr, $value:expr $(,)?) => {
        $crate::__entry!(const $value, "", $collection, [$key], [$order]);
    };
    ($collection:expr, key = $key:expr, $value:expr $(,)?) => {
        $crate::__entry!(const $value, "", $collection, [$key], []);
    };
    ($collection:expr, order = $order:expr, $value:expr $(,)?) => {
        $crate::__entry!(const $value, "", $collection, [], [$order]);
    };
    ($collection:expr, $value:expr $(,)?) => {
        $crate::__entry!(const $value, "", $collection, [], []);
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write `submit!(COLLECTION, key = \"text\", order = 0, VALUE)`; \
             `key` and `order` are optional"
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __register {
    ($kind:tt $item:ident $name:literal [$collection:expr $(, key = $key:expr)? $(, order = $order:expr)? $(,)?]) => {
        $crate::__entry!($kind $item, $name, $collection, [$($key)?], [$($order)?]);
    };
    ($kind:tt $item:ident $name:literal [$collection:expr, order = $order:expr, key = $key:expr $(,)?]) => {
        $crate::__entry!($kind $item, $name, $collection, [$key], [$order]);
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write `#[register(COLLECTION, key = \"text\", order = 0)]`; \
             `key` and `order` are optional"
        );
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __entry {
    (@or [] $default:expr) => { $default };
    (@or [$given:expr] $default:expr) => { $given };
    (@record static $item:expr, $collection:expr) => {
        __MUSTER_SITE.value($collection.__muster_target(), &$item)
    };
    (@record fn $item:expr, $collection:expr) => {{
        let typed = $crate::__private::Typed { target: $collection.__muster_target(), value: &{ $item } };
        // SAFETY: only a promoted constant lets that borrow be `'static`.
        unsafe { __MUSTER_SITE.function(typed.target, typed.value) }
    }};
    (@record const $value:expr, $collection:expr) => {{
        $crate::__keep!($collection, $value);
        // SAFETY: `__keep!` made it from a `Typed`, and nothing writes to it.
        unsafe { __MUSTER_SITE.submitted(&*&raw const __MUSTER_VALUE) }
    }};
    ($kind:tt $value:expr, $name:literal, $collection:expr, [$($key:expr)?], [$($order:expr)?]) => {
        const _: () = {
            const __MUSTER_SITE: $crate::__private::Site = $crate::__private::Site {
                key: $crate::__entry!(@or [$(::core::option::Option::Some($key))?] ::core::option::Option::None),
                order: $crate::__entry!(@or [$($order)?] 0),
                name: $name,
                scope: ::core::module_path!(),
                file: ::core::file!(),
                line: ::core::line!(),
                sequence: $crate::__private::sequence!(),
            };
            $crate::__place! {
                __MUSTER_SITE.words($collection.__muster_target()),
                $crate::__entry!(@record $kind $value, $collection)
            }
        };
    };
}

/// Gives a value a static home without naming its type. Only a `static mut` may hold an unnamed
/// value with an atomic in it.
#[cfg(not(target_os = "none"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($collection:expr, $value:expr) => {
        static mut __MUSTER_VALUE: $crate::__private::Submitted = $crate::__private::Submitted {
            typed: &$crate::__private::Typed {
                target: $collection.__muster_target(),
                value: &mut { $value },
            } as *const _ as *const (),
        };
    };
}

/// Gives a value a static home without naming its type. It stays in flash, so a value with an
/// atomic in it needs a static of its own and `#[register]`.
#[cfg(target_os = "none")]
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($collection:expr, $value:expr) => {
        static __MUSTER_VALUE: $crate::__private::Submitted = $crate::__private::Submitted {
            typed: &$crate::__private::Typed {
                target: $collection.__muster_target(),
                value: &{ $value },
            } as *const _ as *const (),
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __collection {
    (@public $ty:ty) => {
        (false, &$crate::__unique_id!().to_le_bytes())
    };
    (@public $ty:ty, $public:expr) => {{
        const __MUSTER_ELEMENT: $crate::__private::write::Element =
            <$ty as $crate::__private::Public>::ELEMENT.named($public);
        (true, $crate::__written!(__MUSTER_ELEMENT))
    }};
    (
        $name:literal [$(#[$attribute:meta])* $visibility:vis static $item:ident: $ty:ty;]
        [$(name = $public:expr $(,)?)?]
    ) => {
        $(#[$attribute])*
        $visibility static $item: $ty = {
            const __MUSTER_MEMBERSHIP: (bool, &[u8]) = $crate::__collection!(@public $ty $(, $public)?);
            const __MUSTER_ABOUT: $crate::__private::write::Collection =
                $crate::__private::write::Collection {
                    name: $crate::__entry!(@or [$($public)?] $name),
                    spelling: ::core::stringify!($ty),
                    keyed: <$ty as $crate::__private::Collection>::KEYED,
                    public: __MUSTER_MEMBERSHIP.0,
                    membership: __MUSTER_MEMBERSHIP.1,
                    place: $crate::__here!(),
                };
            const __MUSTER_BODY: &[u8] = $crate::__written!(__MUSTER_ABOUT);
            $crate::__place! {
                $crate::__private::words_for_body(__MUSTER_BODY),
                // SAFETY: the target is a collection, and the body describes it.
                unsafe {
                    let kind = $crate::__private::Kind::COLLECTION;
                    $crate::__private::Stored::new(kind, (&raw const $item).cast(), __MUSTER_BODY)
                }
            }
            static __MUSTER_CACHE: $crate::__private::Cache = $crate::__private::Cache::new();
            // SAFETY: this initialises one static, whose cache and element these are.
            $crate::__private::declare(unsafe {
                let (public, membership) = __MUSTER_MEMBERSHIP;
                $crate::__private::Declaration::new(__MUSTER_ABOUT.name, public, membership, &__MUSTER_CACHE)
            })
        };
    };
    ($name:literal [$($item:tt)*] [$(name = $public:expr $(,)?)?]) => {
        ::core::compile_error!(
            "a collection is an immutable static with no value: `static NAME: List<T>;`"
        );
    };
    ($($other:tt)*) => {
        ::core::compile_error!("`#[collection]` takes only `name = \"text\"` and `crate = path`");
    };
}
