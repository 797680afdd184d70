#version 460

// Linear blend skinning with four joints to a vertex, drawn in instances.

layout(set = 0, binding = 0) uniform Camera {
    mat4 view;
    mat4 projection;
} camera;
layout(set = 1, binding = 0) readonly buffer Skeletons {
    mat4 joints[];
};
layout(push_constant) uniform Draw {
    mat4 model;
    uint jointsPerInstance;
} draw;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texCoord;
layout(location = 3) in uvec4 jointIndices;
layout(location = 4) in vec4 jointWeights;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec2 uv;

void main() {
    uint firstJoint = gl_InstanceIndex * draw.jointsPerInstance;
    mat4 skin = mat4(0.0);
    for (int i = 0; i < 4; ++i) {
        skin += jointWeights[i] * joints[firstJoint + jointIndices[i]];
    }
    mat4 toWorld = draw.model * skin;
    worldPosition = (toWorld * vec4(position, 1.0)).xyz;
    worldNormal = normalize(mat3(toWorld) * normal);
    uv = texCoord;
    gl_Position = camera.projection * camera.view * vec4(worldPosition, 1.0);
}
