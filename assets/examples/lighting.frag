#version 460

// Blinn-Phong shading from a list of point lights, with one shadow map for each.

struct Light {
    vec3 position;
    float range;
    vec3 colour;
    mat4 toShadowMap;
};

layout(set = 0, binding = 0) uniform Scene {
    vec3 eye;
    int lightCount;
    Light lights[8];
} scene;
layout(set = 0, binding = 1) uniform sampler2DArrayShadow shadowMaps;
layout(set = 1, binding = 0) uniform sampler2D albedoMap;

layout(constant_id = 0) const float SHININESS = 48.0;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 outColour;

float visibility(int light) {
    vec4 projected = scene.lights[light].toShadowMap * vec4(worldPosition, 1.0);
    vec3 texel = projected.xyz / projected.w;
    return texture(shadowMaps, vec4(texel.xy, light, texel.z - 0.002));
}

void main() {
    vec4 albedo = texture(albedoMap, uv);
    if (albedo.a < 0.1) discard;

    vec3 normal = normalize(worldNormal);
    vec3 toEye = normalize(scene.eye - worldPosition);
    vec3 total = 0.03 * scene.lights[0].colour * albedo.rgb;
    for (int i = 0; i < scene.lightCount; ++i) {
        vec3 toLight = scene.lights[i].position - worldPosition;
        float falloff = clamp(1.0 - length(toLight) / scene.lights[i].range, 0.0, 1.0);
        toLight = normalize(toLight);
        float diffuse = max(dot(normal, toLight), 0.0);
        float specular = pow(max(dot(normal, normalize(toLight + toEye)), 0.0), SHININESS);
        total += (diffuse * albedo.rgb + specular) * scene.lights[i].colour * falloff * visibility(i);
    }
    outColour = vec4(total, albedo.a);
}
