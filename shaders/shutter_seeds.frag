// Goes with shutter_seeds.vert.

flat in vec2 seed;
out vec2 stored;

void main() { stored = seed; }
