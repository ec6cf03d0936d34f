// The twin of structs.psm.

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <vector>

namespace {

struct Vector {
  double x;
  double y;
};

struct Particle {
  Vector position;
  Vector velocity;
  int bounces;
};

Vector Moved(Vector from, Vector by, double time) {
  return {.x = from.x + by.x * time, .y = from.y + by.y * time};
}

void Advance(std::vector<Particle>& particles, double time) {
  for (Particle& particle : particles) {
    particle.position = Moved(particle.position, particle.velocity, time);
    if (particle.position.x < 0.0 || particle.position.x > 100.0) {
      particle.velocity.x = -particle.velocity.x;
      ++particle.bounces;
    }
    if (particle.position.y < 0.0 || particle.position.y > 100.0) {
      particle.velocity.y = -particle.velocity.y;
      ++particle.bounces;
    }
  }
}

double Energy(const std::vector<Particle>& particles) {
  double total = 0.0;
  for (size_t i = 0; i < particles.size(); ++i) {
    total += particles[i].position.y +
             particles[i].velocity.x * particles[i].velocity.x;
  }
  return total;
}

}  // namespace

int main() {
  std::vector<Particle> particles;
  for (int i = 0; i < 10000; ++i) {
    const int row = i / 100;
    particles.push_back({
        .position = {.x = static_cast<double>(i % 100),
                     .y = static_cast<double>(row)},
        .velocity = {.x = static_cast<double>(i % 7 - 3),
                     .y = static_cast<double>(i % 11 - 5)},
        .bounces = 0,
    });
  }
  double total = 0.0;
  for (int step = 0; step < 15000; ++step) {
    Advance(particles, 0.015625);
    total += Energy(particles);
  }
  int bounces = 0;
  for (const Particle& particle : particles) bounces += particle.bounces;
  std::cout << bounces << ' ' << static_cast<int64_t>(total) << '\n';
}
