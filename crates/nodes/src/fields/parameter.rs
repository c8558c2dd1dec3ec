use spinney_graph::eval::{Call, Failure};
use spinney_graph::{Output, Param, Value, node};

node! {
    /// Reads one of the graph's exposed parameters, which the inspector, `--set` and the library API can change.
    parameter(Fields, "sliders-horizontal") -> Output::Exposed {
        /// The exposed parameter. Its type is this node's.
        name: String = Param::exposed_name(),
    }
}

fn evaluate(params: Params, call: &Call<'_>) -> Result<Value, Failure> {
    call.exposed(&params.name)
}
