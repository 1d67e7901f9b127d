// The depth pre-pass. It follows surface.glsl.

void main() { applyMask(); }
