/// Declares a node: its help, category, icon, output and parameters.
///
/// It defines `declaration()` and a `Params` struct with a field for each parameter. The module
/// supplies `fn evaluate(Params, &Call) -> Result<impl Into<Value>, Failure>`.
#[macro_export]
macro_rules! node {
    (
        $(#[doc = $help:literal])+
        $kind:ident($category:ident, $icon:literal) -> $output:path {
            $($(#[doc = $param_help:literal])+ $key:ident: $argument:ty = $param:expr,)*
        }
    ) => {
        struct Params {
            $($key: $argument,)*
        }

        pub(crate) fn declaration() -> $crate::Declaration {
            $crate::Declaration {
                kind: stringify!($kind).trim_start_matches("r#"),
                help: concat!($($help),+).trim(),
                category: $crate::Category::$category,
                icon: $icon,
                params: vec![$($param.named(stringify!($key), concat!($($param_help),+).trim()),)*],
                output: $output.into(),
                evaluate: |call| {
                    let params = Params { $($key: call.argument(stringify!($key))?,)* };
                    evaluate(params, call).map(Into::into)
                },
            }
        }
    };
}

/// Declares an enum that is a parameter's options, each with its name in files.
#[macro_export]
macro_rules! choice {
    ($visibility:vis enum $name:ident { $($variant:ident = $key:literal),+ $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $($variant,)+
        }

        $crate::choice!(impl $name { $($variant = $key),+ });
    };
    (impl $name:ident { $($variant:ident = $key:literal),+ $(,)? }) => {
        impl $crate::declare::Choice for $name {
            const OPTIONS: &'static [(Self, &'static str)] = &[$((Self::$variant, $key),)+];
        }

        impl $crate::eval::Argument for $name {
            fn read(call: &$crate::eval::Call<'_>, param: &'static $crate::Param) -> Result<Self, $crate::eval::Failure> {
                call.choice(param)
            }
        }
    };
}
