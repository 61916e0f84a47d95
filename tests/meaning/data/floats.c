#include <math.h>
#include <stdio.h>

double mean(const double values[], int n) {
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += values[i];
    return sum / n;
}

double deviation(const double values[], int n) {
    double centre = mean(values, n), squares = 0;
    for (int i = 0; i < n; i++)
        squares += pow(values[i] - centre, 2);
    return sqrt(squares / n);
}

float to_celsius(float fahrenheit) {
    return (fahrenheit - 32) * 5 / 9;
}

int main(void) {
    double marks[3] = {61.5, 72, 88.5};
    int rounded = (int)(mean(marks, 3) + 0.5);
    printf("%d %.2f %.1f\n", rounded, deviation(marks, 3), to_celsius(212));
    return 0;
}
