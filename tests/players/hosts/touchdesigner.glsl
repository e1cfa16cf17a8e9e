// What TouchDesigner puts before a GLSL MAT's shaders, with the signatures of its manual, "Write a GLSL
// Material". With HOST_POP the geometry is a POP, whose TDTexCoord() users report to be 0. One camera, two
// lights, and a Geometry COMP at the origin.
#define TD_NUM_LIGHTS 2
#define TD_NUM_CAMERAS 1
#define TD_NUM_COLOR_BUFFERS 1

struct TDGeneral { vec4 ambientColor; };
struct TDMatrix { mat4 cam; mat4 camInverse; };
const TDGeneral uTDGeneral = TDGeneral(vec4(0.25));
const TDMatrix uTDMats[TD_NUM_CAMERAS] = TDMatrix[](TDMatrix(mat4(1.0), mat4(1.0)));

#ifdef TD_VERTEX_SHADER
layout(location = 0) in vec3 P;
layout(location = 1) in vec3 N;
layout(location = 2) in vec3 uv1;
layout(location = 3) in vec3 uv2;
layout(location = 4) in vec3 uv3;
layout(location = 5) in vec3 uv4;
uniform vec4 hostInstance;
struct TDPickVertex { vec3 sopSpacePosition; vec3 worldSpacePosition; vec3 camSpacePosition; };
TDPickVertex vTDPickVert;

vec3 TDPos() { return P; }
vec3 TDNormal() { return N; }
#ifdef HOST_POP
vec3 TDTexCoord(uint layer) { return vec3(0.0); }
#define HOST_SET(own, layer) own
#else
vec3 TDTexCoord(uint layer) { return vec3[](vec3(0.0), uv1, uv2, uv3, uv4)[layer]; }
#define HOST_SET(own, layer) TDTexCoord(layer)
#endif
vec3 TDTexAttrib_Tex(uint layer) { return HOST_SET(vec3(0.0), layer); }
vec3 TDTexAttrib_Tex2(uint layer) { return HOST_SET(uv1, layer); }
vec3 TDTexAttrib_Tex3(uint layer) { return HOST_SET(uv2, layer); }
vec3 TDTexAttrib_Tex4(uint layer) { return HOST_SET(uv3, layer); }
vec4 TDPointColor() { return vec4(1.0); }
vec4 TDDeform(vec3 p) { return vec4(p, 1.0); }
vec3 TDDeformNorm(vec3 n) { return n; }
vec4 TDWorldToProj(vec4 p) { return vec4(0.0, 0.0, 0.0, 1.0); }
vec4 TDInstanceColor(vec4 color) { return color; }
vec3 TDInstanceTexCoord(vec3 t) { return t; }
vec4 TDInstanceCustomAttrib0() { return hostInstance; }
int TDCameraIndex() { return 0; }
void TDWritePickingValues() {}
#else
struct TDPhongResult { vec3 diffuse; vec3 specular; vec3 specular2; float shadowStrength; };

TDPhongResult TDLighting(int light, vec3 position, vec3 normal, float shadowStrength, vec3 shadowColor,
                         vec3 toCamera, float shininess, float shininess2) {
    return TDPhongResult(vec3(abs(normal[light])), vec3(0.0), vec3(0.0), 0.0);
}
struct TDPBRResult { vec3 diffuse; vec3 specular; float shadowStrength; };

TDPBRResult TDLightingPBR(int light, vec3 diffuse, vec3 specular, vec3 position, vec3 normal, float shadowStrength,
                          vec3 shadowColor, vec3 toCamera, float roughness) {
    return TDPBRResult(diffuse * abs(normal[light]), vec3(0.0), 0.0);
}
bool TDFrontFacing(vec3 position, vec3 normal) { return true; }
void TDCheckDiscard() {}
void TDAlphaTest(float alpha) {}
vec4 TDFog(vec4 color, vec3 position, int camera) { return color; }
vec4 TDDither(vec4 color) { return color; }
vec4 TDOutputSwizzle(vec4 color) { return color; }
#endif
