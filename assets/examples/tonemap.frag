#version 460

// Maps a high dynamic range frame to the screen with one of three curves.
// It is compiled with debug information, so the module holds this text.

layout(set = 0, binding = 0) uniform sampler2D frame;
layout(push_constant) uniform Grading {
    float exposure;
    float white;
    int curve;
} grading;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 outColour;

vec3 reinhard(vec3 colour, float white) {
    return colour * (1.0 + colour / (white * white)) / (1.0 + colour);
}

void main() {
    vec3 colour = texture(frame, uv).rgb * exp2(grading.exposure);
    switch (grading.curve) {
    case 1:
        colour = reinhard(colour, grading.white);
        break;
    case 2:
        colour = 1.0 - exp(-colour);
        break;
    default:
        colour = min(colour, 1.0);
    }
    outColour = vec4(pow(colour, vec3(1.0 / 2.2)), 1.0);
}
