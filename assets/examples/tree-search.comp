#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

// Looks keys up in a binary search tree whose nodes point at one another in device memory.

layout(local_size_x = 64) in;

layout(buffer_reference) buffer Node;
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Node {
    Node children[2];
    uint key;
    float value;
};

struct Query {
    uint key;
    float answer;
};
layout(buffer_reference, std430) buffer Queries {
    Query items[];
};

layout(push_constant) uniform Job {
    Node root;
    Queries queries;
    uint count;
} job;

void main() {
    uint mine = gl_GlobalInvocationID.x;
    if (mine >= job.count) return;

    uint key = job.queries.items[mine].key;
    Node node = job.root;
    while (uvec2(node) != uvec2(0)) {
        if (node.key == key) {
            job.queries.items[mine].answer = node.value;
            return;
        }
        node = node.children[key > node.key ? 1 : 0];
    }
}
