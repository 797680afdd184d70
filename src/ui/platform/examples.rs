//! The example shaders in `assets/examples`.

#[derive(PartialEq)]
pub struct Example {
    /// The name of the GLSL source. The module's name adds `.spv`.
    pub file_name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
}

pub static EXAMPLES: [Example; 6] = [
    Example { file_name: "lighting.frag", title: "Fragment", summary: "Lights in a uniform block, shadows and a loop" },
    Example { file_name: "skinning.vert", title: "Vertex", summary: "Joint matrices, push constants and outputs" },
    Example { file_name: "histogram.comp", title: "Compute", summary: "Shared memory, barriers and atomics" },
    Example {
        file_name: "mirrors.rgen",
        title: "Ray tracing",
        summary: "A ray generation shader that follows bounces",
    },
    Example {
        file_name: "tree-search.comp",
        title: "Buffer references",
        summary: "A tree walked through device pointers",
    },
    Example { file_name: "tonemap.frag", title: "Debug information", summary: "Embedded source, lines and scopes" },
];

impl Example {
    pub fn source_url(&self) -> String {
        format!("examples/{}", self.file_name)
    }

    pub fn module_url(&self) -> String {
        self.source_url() + ".spv"
    }

    pub fn from_module_url(url: &str) -> Option<&'static Example> {
        EXAMPLES.iter().find(|example| example.module_url() == url)
    }
}
