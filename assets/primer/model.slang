struct VSInput { float3 Pos; float3 Normal; float2 UV; float3 Color; };
struct VSOutput { float4 Pos : SV_POSITION; float3 Normal; float3 Color; float2 UV; float3 ViewVec; float3 LightVec; };
struct UBO { float4x4 projection; float4x4 modelView; float4 lightPos; };
ConstantBuffer<UBO> ubo;
Sampler2D samplerColor;

[shader("vertex")]
VSOutput vertexMain(VSInput input) {
  VSOutput output;
  float4 eye = mul(ubo.modelView, float4(input.Pos, 1.0));
  output.UV = input.UV;
  output.Color = input.Color;
  output.Pos = mul(ubo.projection, eye);
  output.Normal = mul((float3x3)ubo.modelView, input.Normal);
  output.LightVec = ubo.lightPos.xyz - eye.xyz;
  output.ViewVec = -eye.xyz;
  return output;
}

[shader("fragment")]
float4 fragmentMain(VSOutput input, uniform float roughness) {
  float3 normal = normalize(input.Normal);
  float3 light = normalize(input.LightVec);
  float3 sum = float3(0.0);
  for (int i = 0; i < 3; i++) {
    if (roughness > 0.5) sum += samplerColor.Sample(input.UV + float(i) * 0.1).rgb;
  }
  float gloss = pow(max(dot(reflect(-light, normal), normalize(input.ViewVec)), 0.0), 8.0);
  return float4(sum * max(dot(normal, light), 0.0) * input.Color + gloss, 1.0);
}
