// The twin of channel_pipeline.psm.

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <mutex>
#include <optional>
#include <queue>
#include <thread>

namespace {

struct Reading {
  int serial;
  int64_t value;
};

constexpr size_t kCapacity = 256;

class Channel {
 public:
  void Send(Reading reading) {
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return queue_.size() < kCapacity; });
    queue_.push(reading);
    lock.unlock();
    has_message_.notify_one();
  }

  std::optional<Reading> Receive() {
    std::unique_lock lock(mutex_);
    has_message_.wait(lock, [&] { return is_closed_ || !queue_.empty(); });
    if (queue_.empty()) return std::nullopt;
    const Reading reading = queue_.front();
    queue_.pop();
    lock.unlock();
    has_room_.notify_one();
    return reading;
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = true;
    has_message_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_message_;
  std::queue<Reading> queue_;
  bool is_closed_ = false;
};

void Produce(int count, Channel& output) {
  for (int serial = 0; serial < count; ++serial) {
    output.Send({.serial = serial, .value = serial});
  }
  output.Close();
}

void Scale(int64_t factor, Channel& input, Channel& output) {
  while (const std::optional<Reading> reading = input.Receive()) {
    output.Send({.serial = reading->serial,
                 .value = reading->value * factor % 1000003});
  }
  output.Close();
}

}  // namespace

int main() {
  Channel raw;
  Channel halfway;
  Channel finished;
  std::thread producer(Produce, 2000000, std::ref(raw));
  std::thread first(Scale, 31, std::ref(raw), std::ref(halfway));
  std::thread second(Scale, 17, std::ref(halfway), std::ref(finished));
  int64_t total = 0;
  while (const std::optional<Reading> reading = finished.Receive()) {
    total += reading->value + reading->serial % 7;
  }
  producer.join();
  first.join();
  second.join();
  std::cout << total << '\n';
}
