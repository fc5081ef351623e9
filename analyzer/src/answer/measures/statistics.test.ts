// The expected values are SciPy 1.17.1's: ttest_1samp, quantile_test and binomtest.
import { expect, test } from "vitest";
import { meanInterval, medianInterval, signTest, wilsonInterval } from "./statistics.ts";

const near = (low, high) => ({ low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });

test("the interval of a mean is Student's, and there is none without spread", () => {
  expect(meanInterval([1, 0, 0, 0.5, 1, -0.5, 1, 1])).toEqual(near(0.000382, 0.999618));
  expect(meanInterval([1, 0, 0.5])).toEqual(near(-0.742069, 1.742069));
  expect([meanInterval([1]), meanInterval([1, 1])]).toEqual([null, null]);
});

test("the interval of a median takes six values", () => {
  expect(medianInterval([...Array(30).keys()])).toEqual({ low: 9, high: 20 });
  expect(medianInterval([1, 2, 3, 4, 5])).toBeNull();
});

test("the sign test is exact, for thousands of tasks too", () => {
  expect(signTest(5, 1)).toBeCloseTo(0.21875, 8);
  expect(signTest(1100, 1000)).toBeCloseTo(0.03072070786, 8);
});

test("the interval of a share is Wilson's", () => {
  expect(wilsonInterval(3, 4)).toEqual(near(0.300642, 0.954413));
});
