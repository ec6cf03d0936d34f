// The twin of n_body.psm.

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

#include "seeded.h"

namespace {

struct Vector {
  Vector operator+(Vector other) const {
    return {x + other.x, y + other.y, z + other.z};
  }
  Vector operator-(Vector other) const {
    return {x - other.x, y - other.y, z - other.z};
  }
  Vector operator*(double factor) const {
    return {x * factor, y * factor, z * factor};
  }
  double Square() const { return (x * x) + (y * y) + (z * z); }

  double x = 0;
  double y = 0;
  double z = 0;
};

struct Body {
  Vector position;
  Vector velocity;
  double mass;
};

void Advance(std::vector<Body>& bodies, double time) {
  for (size_t i = 0; i < bodies.size(); ++i) {
    for (size_t j = i + 1; j < bodies.size(); ++j) {
      Vector apart = bodies[i].position - bodies[j].position;
      double square = apart.Square() + 0.25;
      double pull = time / (square * std::sqrt(square));
      bodies[i].velocity = bodies[i].velocity - apart * (bodies[j].mass * pull);
      bodies[j].velocity = bodies[j].velocity + apart * (bodies[i].mass * pull);
    }
  }
  for (Body& body : bodies)
    body.position = body.position + body.velocity * time;
}

}  // namespace

int main() {
  Random random;
  std::vector<Body> bodies;
  while (bodies.size() < 50) {
    double x = random.Below(100);
    double y = random.Below(100);
    double z = random.Below(100);
    bodies.push_back({{x, y, z}, {}, 1 + x});
  }
  for (int step = 0; step < 40000; ++step) Advance(bodies, 0.001);
  double energy = 0;
  for (const Body& body : bodies) energy += body.mass * body.velocity.Square();
  std::cout << static_cast<int64_t>(energy * 1000) << '\n';
}
