#version 460

// A histogram of an image's log luminance, for automatic exposure.
// Each workgroup counts in shared memory, then adds its counts to the buffer.

layout(local_size_x = 16, local_size_y = 16) in;

const uint BINS = 256;

layout(set = 0, binding = 0, rgba16f) readonly uniform image2D frame;
layout(set = 0, binding = 1) buffer Histogram {
    uint counts[BINS];
} histogram;
layout(push_constant) uniform Range {
    float darkestStop;
    float stops;
} range;

shared uint localCounts[BINS];

uint binOf(vec3 colour) {
    float luminance = dot(colour, vec3(0.2126, 0.7152, 0.0722));
    if (luminance < 0.0001) return 0;
    float level = clamp((log2(luminance) - range.darkestStop) / range.stops, 0.0, 1.0);
    return 1 + uint(level * (BINS - 2));
}

void main() {
    localCounts[gl_LocalInvocationIndex] = 0;
    barrier();

    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(pixel, imageSize(frame)))) {
        atomicAdd(localCounts[binOf(imageLoad(frame, pixel).rgb)], 1);
    }
    barrier();

    atomicAdd(histogram.counts[gl_LocalInvocationIndex], localCounts[gl_LocalInvocationIndex]);
}
