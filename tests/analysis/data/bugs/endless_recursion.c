int down(int n) { char room[4000]; return down(n - 1) + room[0]; } // BUG stack-overflow: `down` needs more stack

int main(void) {
    return down(3);
}
